// The view that answers a question from the library.

import { addressOf, go } from "./address.js";
import { post, posting } from "./api.js";
import { listed, showInDocument } from "./citations.js";
import { $, Status, button, counted, el, fill, number, percent } from "./dom.js";
import { offerDownload } from "./files.js";
import { addExamples } from "./library.js";

const EXAMPLES = [
  "How does bevacizumab slow tumour growth?",
  "Is imatinib a kinase inhibitor?",
  "Which gene is mutated in cystic fibrosis?",
  "Which drugs are used in the first-line treatment of tuberculosis?",
];
const OPENINGS = ["Does … inhibit angiogenesis?", "What induces …?", "What is the role of …?"];
const CONFIDENCE = {
  yesno: "the chance that this is right",
  factoid: "the chance that the first answer is right",
  list: "the share of the entries expected to be right",
  summary: "the expected overlap with an expert’s summary",
};
const SIDES = [["yes", "Says yes"], ["no", "Says no"], [null, "Does not say"]];
const UNFOLDED = 12; // entries of a list, and sentences of the evidence

const status = new Status("ask-status");
let asked; // the question behind the answer, which the form may no longer show
let preparing; // the example notes, on their way into the library

/** The example notes are kept out of a library that lasts, which gets openings in their place. */
export function start(isTemporary) {
  $("ask-form").onsubmit = (event) => {
    event.preventDefault();
    go("ask", { question: $("question").value, type: $("question-type").value });
  };
  offerDownload("ask", (to) => ["ask/download", posting({ ...asked, to })], "answer-formats");
  const place = $("question-examples");
  place.firstChild.textContent = isTemporary
    ? "Try an example. It adds a few short example notes to this temporary library."
    : "Ways to start:";
  for (const text of isTemporary ? EXAMPLES : OPENINGS) {
    const choose = () => {
      if (isTemporary) {
        preparing = addExamples();
        return go("ask", { question: text });
      }
      $("question").value = text;
      $("question-type").value = "";
      $("question").focus();
      $("question").setSelectionRange(text.indexOf("…"), text.indexOf("…") + 1);
    };
    place.append(button(text, choose));
  }
}

export function show(state) {
  const body = { question: state.get("question"), type: state.get("type"), decline: state.get("decline") !== "no" };
  $("question").value = body.question ?? "";
  $("question-type").value = body.type ?? "";
  fill($("answer"));
  $("ask-download").hidden = true;
  if (!body.question) return status.clear();
  const waiting = "Reading the library… The first question of each kind also loads a model.";
  status.during(waiting, async (signal) => {
    await preparing?.finally(() => (preparing = null));
    const reply = await post("ask", body, signal);
    fill($("answer"), reply.answered ? answer(reply) : refusal(reply, body));
    asked = body;
    $("ask-download").hidden = !reply.answered;
    if ($("question").value !== body.question) return; // the next is being typed
    $("answer").focus({ preventScroll: $("answer").getBoundingClientRect().top < innerHeight - 200 });
  });
}

const card = (...children) => el("div", { className: "card" }, children);

/** A long list, with a button that shows the rest. */
function folded(list, noun) {
  const rest = [...list.children].slice(UNFOLDED);
  if (rest.length < 3) return list;
  for (const item of rest) item.hidden = true;
  const unfold = button(`Show all ${counted(list.childElementCount, noun)}`, () => {
    for (const item of rest) item.hidden = false;
    rest[0].querySelector("button")?.focus();
    unfold.remove();
  }, "unfold");
  return [list, unfold];
}

/** A card for the citations that `belongs` picks. Each keeps its number among all of them. */
function sentences(title, citations, belongs = () => true, papers = 0) {
  const own = citations.filter(belongs);
  const items = own.map((each) => Object.assign(listed(each), { value: citations.indexOf(each) + 1 }));
  const quoted = new Set(own.map((each) => each.document)).size;
  const count = `${quoted < papers ? `the best ${number(quoted)} of ` : ""}${counted(Math.max(quoted, papers), "paper")}`;
  const list = el("ol", { className: "citations" }, items);
  return own.length > 0 && card(el("h2", {}, `${title} · ${count}`), folded(list, "sentence"));
}

/** A button for the papers that are for an entry, but have no sentence in the evidence. */
function unquoted(documents, places, evidence) {
  const ids = documents.filter((id) => !places.some((at) => evidence[at].document === id));
  const unfold = () => {
    const openers = ids.map((id) => button(id, () => showInDocument({ document: id }), "cite"));
    more.replaceWith(...openers);
    openers[0].focus();
  };
  const more = button(`${number(ids.length)} more`, unfold, "cite more");
  return ids.length > 0 && more;
}

function answer({ question, type, exact, ideal, ideal_evidence, confidence, evidence, basis, note }) {
  const cite = (at) => {
    const { retracted } = evidence[at]; // said beside the claim too, for those who read no further
    const text = `${at + 1}${retracted ? " retracted" : ""}`;
    const node = button(text, () => showInDocument(evidence[at]), retracted ? "cite retracted" : "cite");
    node.title = node.ariaLabel = `Show source ${text} in its document`;
    return node;
  };
  const cites = (places) => places.toSorted((a, b) => a - b).map(cite);
  const saying = (side) => [...evidence.keys()].filter((at) => evidence[at].supports === side);
  const support = ({ text, confidence, papers, against, documents, evidence: places }) => {
    const [pro, contra] = type === "yesno" ? [saying(text), saying(text === "yes" ? "no" : "yes")] : [places, []];
    return [
      el("span", { className: "hint" }, percent(confidence), papers > 0 && ` · ${counted(papers, "paper")}`),
      cites(pro),
      unquoted(documents, pro, evidence),
      against > 0 && el("span", { className: "hint" }, ` · ${number(against)} against`),
      cites(contra),
    ];
  };
  const name = ({ text }) => {
    if (type === "yesno") return { yes: "Yes", no: "No" }[text];
    return basis === "relations" ? el("a", { href: addressOf("relations", { name: text }) }, text) : text;
  };
  const entries = exact.map((entry, at) =>
    el(
      "li",
      { className: at === 0 && type !== "list" ? "best" : "" },
      at > 0 && type === "factoid" && el("span", { className: "hint" }, "or "),
      el("b", {}, name(entry)),
      support(entry),
    ),
  );
  const short = entries.length
    ? folded(el("ul", { className: `exact ${type}` }, entries), "name")
    : el("p", {}, "No short answer was found.");
  const side = ([side, title]) => {
    const [{ text, papers, against }] = exact;
    return sentences(title, evidence, ({ supports }) => supports === side, side === text ? papers : side ? against : 0);
  };
  const hasSides = type === "yesno" && evidence.some(({ supports }) => supports);
  return [
    card(
      el("p", { className: "asked" }, question),
      type !== "summary" && [el("h2", {}, "Answer"), short],
      remark(note),
      ideal && [el("h2", {}, "Summary"), el("p", { className: "ideal" }, ideal, cites(ideal_evidence))],
      el("p", { className: "hint" }, `Confidence ${percent(confidence)}: ${CONFIDENCE[type]}.`),
    ),
    hasSides ? SIDES.map(side) : sentences("Evidence", evidence),
  ];
}

const remark = (note) => note && el("p", { className: "remark" }, note);

function refusal({ question, message, note, closest }, { type }) {
  return [
    card(
      el("p", { className: "asked" }, question),
      el("h2", {}, "Answer"),
      el("p", { className: "verdict" }, "Not stated"),
      el("p", { className: "reason" }, message),
      remark(note),
      el("p", { className: "hint" }, "Try other words, or ", el("a", { href: "#library" }, "add more papers"), "."),
      closest.length > 0 && button("Answer anyway", () => go("ask", { question, type, decline: "no" })),
    ),
    sentences("Closest sentences", closest),
  ];
}

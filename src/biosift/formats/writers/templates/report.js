const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const main = document.querySelector("main");

// A result is a trigger's label, or an event in the list under its sentence.
function result(element) {
  const { type, score, flags = "", marks = "" } = element.dataset;
  const words = (text) => text.split(" ").filter(Boolean);
  return { element, type, score: Number(score ?? 1), flags: words(flags), ids: words(marks) };
}

const covers = (element, ids) => element.dataset.ids?.split(" ").some((id) => ids.includes(id));

const articles = all("article").map((element) => ({
  element,
  sentences: all(".s", element).map((words) => {
    const element = words.closest("section") ?? words;
    const results = all("[data-type]", element).map(result);
    const marks = all("mark", words).map((mark) => ({
      element: mark,
      results: results.filter((each) => mark.contains(each.element) || covers(mark, each.ids)),
    }));
    return { element, words, text: words.textContent, results, marks, found: "" };
  }),
}));

// A match may run through several elements, so each text node has its own share wrapped.
function underline(sentence, spans) {
  if (sentence.found === String(spans)) return;
  sentence.found = String(spans);
  for (const hit of all(".hit", sentence.words)) hit.replaceWith(...hit.childNodes);
  sentence.words.normalize();
  const walker = document.createTreeWalker(sentence.words, NodeFilter.SHOW_TEXT);
  const nodes = [];
  for (let at = 0; walker.nextNode(); at += walker.currentNode.length) {
    nodes.push([walker.currentNode, at]);
  }
  for (const [start, end] of spans.reverse()) {
    for (const [node, at] of nodes) {
      if (end <= at || start >= at + node.length) continue;
      if (end - at < node.length) node.splitText(end - at);
      const part = node.splitText(Math.max(start - at, 0));
      const hit = Object.assign(document.createElement("span"), { className: "hit" });
      part.replaceWith(hit);
      hit.append(part);
    }
  }
}

function ticked(name) {
  return new Set(all(`input[name=${name}]:checked`).map((box) => box.value));
}

function filter() {
  const pattern = wordPattern(byId("words").value);
  const least = Number(byId("score").value);
  const [types, flags] = [ticked("type"), ticked("flag")];
  const brief = byId("brief").checked;
  const inForce = all("input[name]:not(:checked)").length > 0 || least > 0 || brief;
  const narrowed = inForce || pattern !== null;
  const counts = new Map();
  let results = 0;
  let documents = 0;

  for (const article of articles) {
    const before = results;
    for (const sentence of article.sentences) {
      const found = pattern ? [...sentence.text.matchAll(pattern)] : [];
      underline(sentence, found.map((match) => [match.index, match.index + match[0].length]));
      const earlier = results;
      for (const each of sentence.results) {
        // An unticked type keeps its count, which tells what ticking it would add.
        const passes =
          (!pattern || found.length > 0) &&
          each.score >= least &&
          each.flags.every((flag) => flags.has(flag));
        if (passes) counts.set(each.type, (counts.get(each.type) ?? 0) + 1);
        each.element.hidden = !(passes && types.has(each.type));
        if (!each.element.hidden) results += 1;
      }
      for (const mark of sentence.marks) {
        mark.element.classList.toggle("off", mark.results.every((each) => each.element.hidden));
      }
      sentence.element.hidden = brief && results === earlier;
    }
    article.element.hidden = narrowed && results === before;
    if (!article.element.hidden) documents += 1;
  }

  for (const row of all("tr[data-type]")) {
    row.lastElementChild.textContent = number(counts.get(row.dataset.type) ?? 0);
  }
  main.classList.toggle("brief", brief);
  main.classList.toggle("unlabelled", !byId("labels").checked);
  main.classList.toggle("unscored", !byId("scores").checked);
  byId("least").value = least.toFixed(2);
  byId("in-force").hidden = !inForce;
  byId("shown").textContent =
    `Showing ${counted(results, main.dataset.noun)} in ${counted(documents, "document")}.` +
    (narrowed && !results ? " Tick more types, or loosen the other filters." : "");
}

const meanings = new Map(
  all("tr[data-type]").map((row) => [row.dataset.type, row.querySelector("small").textContent]),
);
main.addEventListener("mouseover", (event) => {
  const target = event.target.closest("mark, li");
  if (!target) return;
  const shown = target.matches("li") ? [target] : all("[data-type]:not([hidden])", target);
  target.title = shown.map(({ dataset: { type } }) => `${type}: ${meanings.get(type)}`).join("\n");
});

// Choosing an event outlines its trigger and its arguments in the text.
main.addEventListener("focusin", (event) => {
  for (const element of all(".chosen")) element.classList.remove("chosen");
  const chosen = event.target.closest("li[data-marks]");
  if (!chosen) return;
  const { ids } = result(chosen);
  for (const element of all("[data-ids]", chosen.closest("article"))) {
    if (covers(element, ids)) element.classList.add("chosen");
  }
});

// On a phone the filters fold into a bar that stays at the top.
const narrow = matchMedia("(max-width: 56rem)");
const fold = () => (byId("more").open = !narrow.matches);
narrow.addEventListener("change", fold);
fold();

document.querySelector("aside").addEventListener("input", filter);
for (const id of ["all", "none"]) {
  byId(id).addEventListener("click", () => {
    for (const box of all("input[name=type]")) box.checked = id === "all";
    filter();
  });
}
filter();

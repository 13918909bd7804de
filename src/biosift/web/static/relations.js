// The view that shows what acts on a name, and what it acts on: a picture and two tables.

import { addressOf, go, query } from "./address.js";
import { get } from "./api.js";
import { quoted } from "./citations.js";
import { $, Status, badge, button, counted, el, fill, number, percent } from "./dom.js";
import { offerDownload } from "./files.js";
import { addExamples } from "./library.js";
import { styled } from "./marks.js";
import { complete, namesFor } from "./names.js";
import { FAMILIES, MOST_ARROWS, aspectOf, draw, sign } from "./picture.js";

const PAGE = 25; // groups, on each side
const SUGGESTED = 10; // names
const FIELDS = ["name", "effect", "species", "year"];
const MODIFIERS = ["negated", "speculated"];
const SIDES = { incoming: "target", outgoing: "agent" }; // the end at which the name stands

const status = new Status("relations-status");
const field = (name) => $(`relations-${name}`);
let shown = {}; // the state behind the results, which the form may no longer show

export function start(isTemporary) {
  const form = $("relations-form");
  form.onsubmit = (event) => {
    event.preventDefault();
    go("relations", formState());
  };
  form.onchange = ({ target }) => {
    if (target !== field("name") && shown.name && query(formState()) !== query(shown)) form.requestSubmit();
  };
  field("score").oninput = showScore;
  complete(field("name"));
  $("relations-example").hidden = !isTemporary;
  $("relations-example").onclick = () =>
    status.during("Adding the example notes…", async () => {
      await addExamples();
      go("relations", { name: "VEGF" });
    });
  const key = (effect, words, kind) => el("li", {}, sign(effect, kind), words);
  const keys = Object.keys(FAMILIES).map((effect) => key(effect, effect));
  fill($("legend"), keys, key("increases", "only negated or speculated", "unasserted other"));
  offerDownload("relations", download, "relations-formats");
}

const showScore = () => (field("score-value").textContent = `${field("score").value}%`);

const formState = () => ({
  ...Object.fromEntries(FIELDS.map((name) => [name, field(name).value.trim()])),
  score: field("score").valueAsNumber || "",
  ...Object.fromEntries(MODIFIERS.map((name) => [name, !field(name).checked && "no"])),
});

/** The filters, as the API takes them. */
function filters() {
  const { effect, species, year, score, negated, speculated } = shown;
  return { effect, species, year, min_score: score / 100, negated, speculated };
}

function download(to) {
  const group = field("download").elements.sentences.checked ? "no" : "yes";
  return [`relations/download?${query({ entity: shown.name, ...filters(), group, to })}`];
}

export function show(state) {
  for (const name of FIELDS) field(name).value = state.get(name) ?? "";
  for (const name of MODIFIERS) field(name).checked = state.get(name) !== "no";
  field("score").value = Number(state.get("score")) || 0;
  showScore();
  shown = formState();
  $("relations-names").hidden = true;
  if (shown.name) return status.during("", load);
  $("relations-results").hidden = true;
  status.during("", suggest);
}

async function suggest(signal) {
  // A species or "cells" is in most papers, and acts on nothing.
  const common = await namesFor("", signal, 5 * SUGGESTED);
  const names = common.filter(({ identifier, type }) => identifier && type !== "Organism").slice(0, SUGGESTED);
  const chips = names.map(({ name }) => button(name, () => go("relations", { ...formState(), name })));
  fill($("relations-names"), el("span", { className: "hint" }, "Often mentioned:"), chips).hidden = !names.length;
}

/** Fetch a page of one side. Binding has no direction, and is shown on the outgoing side only. */
function fetchSide(side, offset, signal) {
  const allowed = Object.keys(FAMILIES).filter((effect) => side === "outgoing" || effect !== "binds");
  const effect = allowed.filter((each) => !shown.effect || each === shown.effect);
  if (!effect.length) return { groups: [], total: 0, notes: [] };
  return get(`relations/groups?${query({ [SIDES[side]]: shown.name, ...filters(), effect, offset, limit: PAGE })}`, signal);
}

async function load(signal) {
  const results = $("relations-results");
  const hadFocus = results.contains(document.activeElement);
  results.ariaBusy = true;
  let incoming, outgoing;
  try {
    [incoming, outgoing] = await Promise.all(Object.keys(SIDES).map((side) => fetchSide(side, 0, signal)));
  } finally {
    if (!signal.aborted) Object.assign(results, { ariaBusy: false, hidden: !(incoming?.total || outgoing?.total) });
  }
  const { name } = shown;
  const notes = [...new Set([...incoming.notes, ...outgoing.notes])];
  if (results.hidden) {
    status.say(`No relation of ${name} was found. Check the name, or loosen the filters.`, { notes });
    return suggest(signal);
  }
  if (notes.length) status.say("Please note:", { notes });
  const isCut = Math.max(incoming.total, outgoing.total) > MOST_ARROWS;
  $("relations-shown").textContent = `${counted(incoming.total + outgoing.total, "relation")} of ${name}`;
  $("picture-hint").textContent =
    `${isCut ? `The ${MOST_ARROWS} best supported on each side. ` : ""}A wider arrow has more papers. ` +
    "An arrow opens its sentences, and a name moves to it.";
  draw($("picture"), name, { incoming: incoming.groups, outgoing: outgoing.groups }, { link, say, open });
  tabulate("incoming", `What acts on ${name}`, incoming);
  tabulate("outgoing", `What ${name} acts on`, outgoing);
  if (hadFocus) $("relations-shown").focus();
}

const link = (group, end) =>
  el("a", { href: addressOf("relations", { ...shown, name: group[end] }), title: group[end] }, group[end]);

const say = (group) => `${group.agent} ${group.effect} ${group.target}${group.aspect ? ` (${aspectOf(group)})` : ""}`;

function tabulate(side, title, first) {
  const place = $(side);
  const body = place.querySelector("tbody");
  const more = place.querySelector(".more");
  const add = ({ groups, total }) => {
    const rows = groups.map(row);
    body.append(...rows);
    more.hidden = body.childElementCount >= total;
    return rows[0];
  };
  fill(place.querySelector("h2"), title, " ", el("span", { className: "count" }, number(first.total)));
  fill(body);
  add(first);
  place.hidden = !first.total;
  more.onclick = () =>
    status.during("", async (signal) => add(await fetchSide(side, body.childElementCount, signal))?.querySelector("a").focus());
}

function row(group) {
  const count = (name, value) => {
    const cell = el("td", { className: `number ${value ? "" : "zero"}` }, value);
    cell.dataset.heading = name;
    return cell;
  };
  const opener = button(counted(group.sentences, "sentence"), () => open(group), "link");
  opener.ariaLabel = `${opener.textContent}: ${say(group)}`;
  return el(
    "tr",
    {},
    el("td", { className: "end" }, link(group, "agent")),
    el("td", { className: "effect" }, sign(group.effect), group.effect),
    el("td", { className: "end" }, link(group, "target"), group.aspect && el("span", { className: "hint" }, ` ${aspectOf(group)}`)),
    count("For", group.papers_for),
    count("Against", group.papers_against),
    count("Speculating", group.papers_speculating),
    count("Confidence", group.score === null ? "–" : percent(group.score)),
    el("td", {}, opener),
  );
}

function open(group) {
  const item = (row) => {
    const citation = { ...row, document: row.id, text: row.sentence, start: row.agent_start - row.spans[0][0] };
    const badges = [
      row.negated && badge("Negated", "negated"),
      row.speculated && badge("Speculated", "speculated"),
      row.stance === "against" && badge(row.negated ? "Against" : `Against: ${row.effect}`, "no"),
      row.perturbation && badge(`From its ${row.perturbation}`),
      [row.score !== null && percent(row.score), row.species, row.context].filter(Boolean).map((fact) => `${fact} · `),
    ];
    return quoted(citation, row.spans.map((span) => styled(span, "match", "b")), badges);
  };
  const { evidence, sentences, papers_for, papers_against, papers_speculating } = group;
  $("evidence-title").textContent = say(group);
  $("evidence-counts").textContent =
    `${counted(papers_for, "paper")} for, ${number(papers_against)} against, ${number(papers_speculating)} speculating.` +
    (evidence.length < sentences ? ` These are ${evidence.length} of ${number(sentences)} sentences; a download has them all.` : "");
  fill($("evidence-sentences"), evidence.map(item));
  $("evidence").showModal();
  $("evidence-sentences").scrollTop = 0;
}

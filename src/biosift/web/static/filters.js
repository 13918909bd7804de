// The filters of Find events. The chart is also the legend, and the filter by type.

import { $, el, fill, number } from "./dom.js";
import { eventType, label } from "./marks.js";
import { eventsOf, withParts } from "./paper.js";

let rows = new Map(); // an event type, and its row of the chart

export function start(onChange) {
  const tickAll = (checked) => () => {
    for (const { box } of rows.values()) box.checked = checked;
    onChange();
  };
  $("filters").oninput = ({ target }) => target.id === "definitions" || onChange();
  $("filters").onsubmit = (event) => event.preventDefault();
  $("all-types").onclick = tickAll(true);
  $("no-types").onclick = tickAll(false);
}

export const ticked = () => [...rows.keys()].filter((type) => rows.get(type).box.checked);

/** The filters, as the address holds them. */
export const state = () => ({
  match: /[^*\s]/.test($("filter-words").value) ? $("filter-words").value.trim() : "",
  score: $("filter-score").valueAsNumber || null,
  hide: [...rows.keys()].filter((type) => !rows.get(type).box.checked),
});

function countByType(events) {
  const counts = new Map();
  for (const { type } of events) counts.set(type, (counts.get(type) ?? 0) + 1);
  return counts;
}

/** Draw the chart for new papers, and set the filters from the address. */
export function reset(papers, address) {
  $("filter-words").value = address.get("match") ?? "";
  $("filter-score").value = Number(address.get("score")) || 0;
  const counts = [...countByType(papers.flatMap(eventsOf))];
  counts.sort(([a, first], [b, second]) => second - first || a.localeCompare(b));
  rows = new Map();
  const lines = counts.map(([type]) => {
    const { family, definition } = eventType(type);
    const box = el("input", { type: "checkbox", checked: !address.getAll("hide").includes(type), value: type });
    const bar = el("span", { className: "length" });
    const count = el("span", { className: "number" });
    rows.set(type, { box, bar, count });
    const parts = [box, el("span", {}, label(type)), bar, count, el("small", {}, definition)];
    return el("label", { className: family, title: definition }, parts);
  });
  fill($("chart"), lines.length ? lines : el("p", { className: "hint" }, "None was found."));
}

/** Return each paper with the `events` that pass, and the `sentences` that hold its `matches`. */
export function apply(papers) {
  const { match, score } = state();
  const pattern = match && wordPattern(match); // from matching.js, which the HTML report shares
  $("filter-score-value").textContent = `${score ?? 0}%`;
  const isSure = (each) => [each, each.trigger].every((part) => (part?.score ?? 1) >= score / 100);
  const passing = papers.map((paper) => {
    const found = pattern ? matchesIn(paper.record, pattern) : {};
    const isMatched = ({ trigger: { start } }) =>
      !pattern || found.sentences.some(([from, to]) => from <= start && start < to);
    const events = eventsOf(paper).filter((event) => isMatched(event) && withParts([event]).every(isSure));
    return { paper, events, ...found };
  });

  const counts = countByType(passing.flatMap(({ events }) => events));
  const most = Math.max(1, ...counts.values());
  for (const [type, { bar, count }] of rows) {
    count.textContent = number(counts.get(type) ?? 0);
    bar.style.width = `${(100 * (counts.get(type) ?? 0)) / most}%`;
  }
  for (const each of passing) each.events = each.events.filter(({ type }) => rows.get(type).box.checked);
  return passing;
}

function matchesIn({ text, sentences }, pattern) {
  const characters = [...text];
  const found = { sentences: [], matches: [] };
  for (const [start, end] of sentences) {
    const sentence = characters.slice(start, end).join("");
    const offset = (units) => start + [...sentence.slice(0, units)].length;
    const spans = [...sentence.matchAll(pattern)].map((m) => [m.index, m.index + m[0].length].map(offset));
    if (spans.length) found.sentences.push([start, end]);
    found.matches.push(...spans);
  }
  return found;
}

// The list of the library's papers: finding, opening and removing them.

import { go, query } from "./address.js";
import { get, send } from "./api.js";
import { showInDocument } from "./citations.js";
import { $, Status, button, counted, el, fill, number } from "./dom.js";
import { source } from "./marks.js";

const status = new Status("papers-status");
let words = "";
let onRemoved;

export function start(afterRemoval) {
  onRemoved = afterRemoval;
  $("papers-form").onsubmit = (event) => {
    event.preventDefault();
    go("library", { words: $("papers-words").value.trim() });
  };
  $("papers-more").onclick = () => fetchPage($("papers").childElementCount);
}

export function show(state) {
  $("papers-words").value = words = state.get("words") ?? "";
  reload();
}

export const reload = () => fetchPage(0);

function fetchPage(offset) {
  return status.during("", async (signal) => {
    const { documents, total } = await get(`library/documents?${query({ words, offset })}`, signal);
    const items = documents.map(listed);
    if (!offset) fill($("papers"));
    $("papers").append(...items);
    count(total);
    if (offset) items[0]?.querySelector("button").focus();
  });
}

function count(total) {
  const shown = $("papers").childElementCount;
  const part = shown < total ? `The first ${number(shown)} of ` : "";
  $("papers-shown").textContent = total || !words ? `${part}${counted(total, "paper")}` : "No paper matches.";
  $("papers").dataset.total = total;
  $("papers").hidden = !shown;
  $("papers-more").hidden = shown >= total;
}

function listed(paper) {
  const { id, link, title, opening } = paper;
  const open = button(title ?? opening, () => showInDocument({ document: id }), "link");
  const facts = el("p", { className: "source" }, source(id, link, { ...paper, title: null }));
  const actions = el("div", { className: "row" });
  const item = el("li", {}, el("div", {}, open, facts), actions);
  const offer = () => fill(actions, Object.assign(button("Remove", confirm), { ariaLabel: `Remove ${id}` }));
  const keep = () => offer().firstChild.focus();
  function confirm() {
    fill(actions, button("Remove it", () => remove(id, item), "danger"), button("Keep", keep)).lastChild.focus();
  }
  offer();
  return item;
}

function remove(id, item) {
  const said = new Status("papers-status"); // its own, so that a second removal does not cancel it
  said.during("", async () => {
    await send(`library/document?${query({ id })}`, { method: "DELETE" });
    const neighbour = item.nextSibling ?? item.previousSibling;
    item.remove();
    (neighbour?.querySelector("button") ?? $("papers-words")).focus();
    count($("papers").dataset.total - 1);
    await onRemoved();
    said.say(`Removed ${id}.`);
  });
}

// The view that finds the library's sentences by words, name, event type and year.

import { go, query } from "./address.js";
import { get } from "./api.js";
import { listed } from "./citations.js";
import { $, Status, counted, fill, number } from "./dom.js";
import { offerDownload } from "./files.js";
import { label } from "./marks.js";
import { complete } from "./names.js";

const FIELDS = ["words", "entity", "type", "year"];

const status = new Status("search-status");
const field = (name) => $(`search-${name}`);
let asked = {}; // the search behind the results, which the form may no longer show

export function start() {
  $("search-form").onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(FIELDS.map((name) => [name, field(name).value.trim()]));
    go("search", query(values) ? values : { all: "yes" });
  };
  complete(field("entity"));
  $("search-more").onclick = fetchPage;
  offerDownload("search", (to) => [`search/download?${query({ ...asked, to })}`]);
}

export function show(state) {
  asked = Object.fromEntries(FIELDS.map((name) => [name, state.get(name) ?? ""]));
  for (const name of FIELDS) field(name).value = asked[name];
  $("search-results").hidden = true;
  fill($("sentences"));
  if (state.size) fetchPage();
  else status.clear();
}

export function offerTypes(types) {
  const select = field("type");
  if (`${[...select.options].map(({ value }) => value)}` === `${["", ...types]}`) return;
  const option = (type) => new Option(label(type), type, false, type === select.value);
  fill(select, new Option("Any, or none", ""), types.map(option));
}

function fetchPage() {
  status.during("Searching…", async (signal) => {
    const offset = $("sentences").childElementCount;
    const { sentences, total, more, notes } = await get(`search?${query({ ...asked, offset })}`, signal);
    const items = sentences.map(listed);
    if (!total) status.say("No sentence matches. Try fewer words, any event or any year.", { notes });
    else if (notes.length) status.say("Please note:", { notes });
    $("sentences").append(...items);
    $("search-results").hidden = !total;
    const part = more ? `The first ${number(offset + items.length)} of ` : "";
    $("search-shown").textContent = `${part}${counted(total, "sentence")}`;
    if (offset) items[0]?.querySelector("button").focus();
    $("search-more").hidden = !more;
  });
}

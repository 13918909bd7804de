// The view that finds events in pasted text and in files.

import { go, note, outdate } from "./address.js";
import { about, post, posting } from "./api.js";
import { $, Status, button, counted, el, fill, number } from "./dom.js";
import { acceptFiles, offerDownload, upload } from "./files.js";
import * as filters from "./filters.js";
import { heading } from "./marks.js";
import { annotated, eventsOf } from "./paper.js";

const PAGE = 25; // documents
const KEPT = 5; // results, for Back
const LONGEST_IN_ADDRESS = 10_000; // characters
const EXAMPLES = ["Angiogenesis", "DNA damage", "Invasion"]; // the first notes of examples.jsonl

const status = new Status("events-status");
const complaint = new Status("events-complaint");
const results = new Map(); // by their key: a text, or the number of an upload
let origin = {}; // the part of the address that names the results
let papers = []; // as the server sent them
let shown = []; // those that pass the filters

const keyOf = ({ text, upload }) => (text ? `text ${text}` : upload && `upload ${upload}`);

export function start(examples) {
  const form = $("events-form");
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = $("text").value;
    if (!text.trim()) return complaint.say("Paste some text first, or pick an example.", { kind: "error" });
    if (text.length <= LONGEST_IN_ADDRESS) go("events", { text });
    else send(() => pasted(text));
  };
  $("text").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
  acceptFiles(form, (files) => send(async () => upload(await files, form)));
  EXAMPLES.forEach((name, at) => {
    const { text, title } = examples[at];
    $("text-examples").append(button(name, () => go("events", { text: text.slice(title.length + 1) })));
  });
  filters.start(() => {
    note("events", { ...origin, ...filters.state() });
    draw();
  });
  $("events-more").onclick = () => showMore()?.focus();
  offerDownload("events", conversion);
}

export function show(state) {
  origin = { text: state.get("text"), upload: state.get("upload") };
  const key = keyOf(origin);
  if (!origin.upload) $("text").value = origin.text ?? "";
  complaint.clear();
  status.clear();
  $("events-results").hidden = true;
  if (results.has(key)) {
    present(results.get(key), state);
  } else if (origin.text) {
    status.during("Finding events…", async (signal) => present(await find(key, pasted(origin.text), signal), state));
  } else if (origin.upload) {
    status.say("Files and long texts are not kept. Give them again to see their events.");
  }
}

function pasted(text) {
  const record = { id: "text", text: text.toWellFormed(), meta: { source: "(pasted)" } };
  return upload([new File([JSON.stringify(record)], "pasted.jsonl")]);
}

/** Send what no address can hold. The results on show stay until the new ones have come. */
function send(body) {
  complaint.during("Finding events…", async (signal) => {
    const upload = Date.now();
    await find(keyOf({ upload }), await body(), signal);
    if (!$("events-view").hidden) return go("events", { upload });
    note("events", { upload }); // the user has moved on, and finds the results on return
    outdate("events");
  });
}

async function find(key, body, signal) {
  body.append("distinct", true);
  const reply = await post(`${about.event_model ? "events" : "triggers"}/files`, body, signal);
  results.set(key, reply);
  if (results.size > KEPT) results.delete(results.keys().next().value);
  return reply;
}

function present({ documents, skipped, notes }, state) {
  const warning = skipped ? `${counted(skipped, "record")} could not be read.` : "Please note:";
  if (notes.length) status.say(warning, { kind: skipped ? "error" : "", notes });
  papers = documents;
  filters.reset(papers, state);
  draw();
  $("events-results").hidden = false;
  // On a small screen, the results start below it.
  if ($("events-documents").getBoundingClientRect().top > innerHeight - 150) status.place.scrollIntoView();
}

function draw() {
  const passing = filters.apply(papers);
  const total = papers.reduce((sum, paper) => sum + eventsOf(paper).length, 0);
  const left = passing.reduce((sum, { events }) => sum + events.length, 0);
  const isNarrowed = left < total && (papers.length > 1 || filters.state().match);
  shown = isNarrowed ? passing.filter(({ events }) => events.length) : passing;
  const amount = `${left < total ? `${number(left)} of ` : ""}${counted(total, "event")}`;
  $("events-shown").textContent = `${amount} in ${counted(shown.length, "document")}`;
  fill($("events-documents"), total > 0 && !left && el("p", { className: "notice" }, "No event passes the filters."));
  showMore();
}

/** Add a page of documents, and return the first of them. */
function showMore() {
  const done = $("events-documents").querySelectorAll("article").length;
  const articles = shown.slice(done, done + PAGE).map(({ paper, ...passed }) => {
    const isPasted = paper.record.meta.source === "(pasted)";
    const body = annotated(paper, { ...passed, open: shown.length <= 3 });
    return el("article", { className: "card", tabIndex: -1 }, !isPasted && heading(paper), body);
  });
  $("events-documents").append(...articles);
  $("events-more").hidden = done + PAGE >= shown.length;
  return articles[0];
}

/** Ask for what the filters show. The server narrows the records, as the command line does. */
function conversion(to) {
  if (!shown.length || (filters.state().hide.length && !filters.ticked().length)) {
    throw new Error("There is nothing to download. Loosen the filters.");
  }
  const { match, score, hide } = filters.state();
  const body = new FormData();
  body.append("files", new Blob(shown.map(({ paper }) => `${JSON.stringify(paper.record)}\n`)), "shown.jsonl");
  body.append("to", to);
  body.append("min_score", score / 100);
  if (match) body.append("match", match);
  if (hide.length) for (const type of filters.ticked()) body.append("type", type);
  return ["convert", posting(body)];
}

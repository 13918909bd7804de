// The view that shows what the library holds, adds files to it, and annotates it.

import { outdate } from "./address.js";
import { get, post, send } from "./api.js";
import { $, Status, counted, el, fill, number } from "./dom.js";
import { acceptFiles, upload } from "./files.js";
import * as papers from "./papers.js";
import { offerTypes } from "./search.js";

const POLL_MS = 500;

const status = new Status("library-status"); // how the work on the server ended
const sending = new Status("library-sending"); // what became of the latest request for work
let exampleFile;
let addingExamples;
let isSending = false;
let following;
let holdings;

const isRunning = (addition) => ["reading", "indexing"].includes(addition?.state);

export const show = papers.show;

export function start(shelf, examples) {
  exampleFile = new File([examples], "examples.jsonl");
  const form = $("library-form");
  form.onsubmit = (event) => event.preventDefault();
  acceptFiles(form, (files) =>
    begin("Uploading…", async () => {
      const body = upload(await files, form);
      body.append("triggers", $("with-triggers").checked);
      await post("library/additions", body);
    }),
  );
  $("temporary").hidden = $("add-examples").hidden = shelf.name !== null;
  $("add-examples").onclick = () => begin("", () => post("library/additions", upload([exampleFile])));
  $("annotate").onclick = () => begin("", () => post("library/annotations", {}));
  $("stop-adding").onclick = () =>
    sending.during("Stopping…", () => send("library/additions", { method: "DELETE" }));
  papers.start(refresh);
  describe(shelf);
  if (shelf.addition) follow(); // it may have been started, or have ended, while the page was closed
}

/** Ask the server for work, unless other work is under way. That keeps its progress and Stop. */
function begin(waiting, request) {
  if (isSending || following) {
    const message = "That was not started, because the library is busy. Do it again when the work below has ended.";
    return sending.say(message, { kind: "error" });
  }
  isSending = true;
  sending.during(waiting, async () => {
    try {
      await request();
      follow();
    } catch (error) {
      if (error.status === 409) follow(); // another tab's work
      throw error;
    } finally {
      isSending = false;
    }
  });
}

export function addExamples() {
  addingExamples ??= post("library/additions", upload([exampleFile])).then(follow, (error) => {
    addingExamples = null;
    throw error;
  });
  return addingExamples;
}

export async function refresh() {
  const shelf = await get("library");
  describe(shelf);
  if (isRunning(shelf.addition)) follow();
  return shelf;
}

function follow() {
  following ??= status.during("", poll).then(() => (following = null));
  return following;
}

async function poll() {
  let shelf;
  try {
    while (isRunning((shelf = await get("library")).addition)) {
      describe(shelf);
      showProgress(shelf.addition);
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  } finally {
    $("adding").hidden = true;
  }
  describe(shelf);
  if (shelf.addition) report(shelf.addition);
  papers.reload();
}

function showProgress({ kind, state, done, total }) {
  $("adding").hidden = false;
  $("adding-text").textContent =
    state === "reading"
      ? `Reading the files: ${counted(total, "record")} so far`
      : `${kind === "annotation" ? "Finding events" : "Adding"}: ${number(done)} of ${counted(total, "record")}`;
  if (done) Object.assign($("adding-bar"), { max: total, value: done });
  else $("adding-bar").removeAttribute("value");
}

function report({ kind, state, done, skipped, changes, replaced, notes, error }) {
  if (replaced.length) notes = [`The text was replaced in ${replaced.join(", ")}.`, ...notes];
  const kept = `${counted(done, "record")} stored before that.`;
  if (state === "failed") return status.say(done ? `${error} ${kept}` : error, { kind: "error", notes });
  if (state === "stopped") return status.say(`Stopped. ${kept}`, { notes });
  const parts = Object.entries({ ...changes, skipped })
    .filter(([name, count]) => count || name === "added")
    .map(([name, count]) => `${number(count)} ${name === "unchanged" ? "already there" : name}`);
  const outcome = kind === "annotation" ? `${counted(changes.updated, "paper")} annotated` : parts.join(", ");
  const link = (href, text) => el("a", { href }, text);
  const next = [" Now see ", link("#relations", "relations"), ", ", link("#ask", "ask"), " or ", link("#search", "search"), "."];
  status.say([`Done: ${outcome}.`, next], { kind: skipped ? "error" : "", notes });
}

function describe({ addition, ...shelf }) {
  const { name, documents, unannotated, years, types } = shelf;
  if (holdings && holdings !== JSON.stringify(shelf)) outdate("relations", "search", "library");
  holdings = JSON.stringify(shelf);
  $("shelf-count").textContent = number(documents);
  for (const notice of document.querySelectorAll(".when-empty")) notice.hidden = documents > 0;
  for (const notice of document.querySelectorAll(".when-unannotated")) {
    notice.hidden = !unannotated || isRunning(addition);
    notice.querySelector("span").textContent = `${counted(unannotated, "paper")} ${unannotated === 1 ? "has" : "have"}`;
  }
  const isReplacing = shelf.model && shelf.annotates_with && shelf.model !== shelf.annotates_with;
  $("annotate-hint").textContent = isReplacing
    ? `The model ${shelf.annotates_with} then replaces the triggers of ${shelf.model}.`
    : "";
  $("papers-part").hidden = !documents;
  const facts = {
    Papers: number(documents),
    "With whole events": number(documents - unannotated),
    Years: years ? [...new Set(years)].join("–") : "–",
    File: name ?? "Temporary",
  };
  const fact = ([term, value]) => el("div", { className: "card" }, el("dt", {}, term), el("dd", {}, value));
  fill($("shelf"), Object.entries(facts).map(fact));
  offerTypes(types);
}

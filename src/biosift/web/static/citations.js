// A sentence from the library, and the dialog that shows it in its document.

import { query } from "./address.js";
import { get } from "./api.js";
import { $, Status, badge, button, el, fill } from "./dom.js";
import { heading, matched, nested, source, triggerSpans } from "./marks.js";
import { annotated } from "./paper.js";

const status = new Status("viewer-status");

/** A list item for a sentence. `spans` mark it, and `badges` stand before its source. */
export function quoted(citation, spans, badges) {
  const { document: id, link, text } = citation;
  const opener = button("Show in document", () => showInDocument(citation), "link");
  return el(
    "li",
    {},
    el("p", { className: "text" }, nested([...text], spans)),
    el("p", { className: "source" }, badges, source(id, link, citation), " · ", opener),
  );
}

export function listed(citation) {
  const { supports, triggers, matches = [] } = citation;
  const side = supports && badge(`Says ${supports}`, supports);
  return quoted(citation, [...triggerSpans(triggers), ...matched(matches)], side);
}

/** Open a document. If `citation` has a `text`, that sentence is set off. */
export function showInDocument({ document: id, start, text }) {
  const place = fill($("viewer-document"));
  $("viewer").showModal();
  status.during("Opening the document…", async (signal) => {
    const paper = await get(`library/document?${query({ id })}`, signal);
    const span = text && [start, start + [...text].length];
    const cited = span && [...paper.record.text].slice(...span).join("") === text && span;
    if (text && !cited) status.say("This document was revised after the sentence was found.");
    fill(place, heading(paper), annotated(paper, { cited }));
    place.querySelector(".cited")?.scrollIntoView({ block: "center" });
  });
}

for (const dialog of document.querySelectorAll("dialog.sheet")) {
  dialog.onclick = ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    const isOutside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    if (target === dialog && isOutside) dialog.close();
  };
}

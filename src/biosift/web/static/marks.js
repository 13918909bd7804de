// Text with stretches marked. Offsets count code points, and a JavaScript string does not,
// so a text is handled as an array of characters.

import { about } from "./api.js";
import { badge, el, outward, percent } from "./dom.js";

export const label = (type) => type.replaceAll("_", " ");

export const eventType = (name) =>
  about.types.find((type) => type.name === name) ?? { name, definition: "", family: "other" };

/**
 * Nodes for the text from `start` to `end`. Each span is {start, end, wrap(children)}. A longer
 * span holds a shorter one, of equal ones the first holds the rest, and one that crosses is cut.
 */
export function nested(characters, spans, start = 0, end = characters.length) {
  const byExtent = (a, b) => a.start - b.start || b.end - a.end;
  const waiting = spans
    .map((span) => ({ ...span, start: Math.max(start, span.start), end: Math.min(end, span.end) }))
    .filter((span) => span.start < span.end)
    .sort(byExtent);
  const text = (from, to) => characters.slice(from, to).join("");
  const nodes = [];
  while (waiting.length) {
    const outer = waiting.shift();
    const count = waiting.findIndex((span) => span.start >= outer.end);
    const inside = waiting.splice(0, count < 0 ? waiting.length : count);
    const crossing = inside.filter((span) => span.end > outer.end);
    if (crossing.length) {
      waiting.push(...crossing.map((span) => ({ ...span, start: outer.end })));
      waiting.sort(byExtent);
    }
    nodes.push(text(start, outer.start), outer.wrap(nested(characters, inside, outer.start, outer.end)));
    start = outer.end;
  }
  return [...nodes, text(start, end)];
}

/** A span that wraps its stretch in one element. */
export const styled = ([start, end], className, tag = "span") => ({
  start,
  end,
  wrap: (children) => el(tag, { className }, children),
});

export const matched = (matches) => matches.map((span) => styled(span, "match", "b"));

/** The spans of triggers, of which those that overlap share one mark. `finish` sees each mark. */
export function triggerSpans(triggers, finish = () => {}) {
  const groups = [];
  for (const trigger of triggers.toSorted((a, b) => a.start - b.start)) {
    if (!(trigger.start < groups.at(-1)?.end)) groups.push({ start: trigger.start, end: 0, members: [] });
    const group = groups.at(-1);
    group.end = Math.max(group.end, trigger.end);
    group.members.push(trigger);
  }
  const describe = ({ type, score }) =>
    `${label(type)}${score === null ? "" : ` (${percent(score)})`}. ${eventType(type).definition}`;
  return groups.map(({ start, end, members }) => ({
    start,
    end,
    wrap(children) {
      const title = members.map(describe).join("\n");
      const node = el("mark", { className: eventType(members[0].type).family, title }, children);
      node.dataset.label = [...new Set(members.map(({ type }) => label(type)))].join(" + ");
      finish(node, members);
      return node;
    },
  }));
}

/** Where a text is from. `facts` is a citation, a relation's row, or a record's `meta`. */
export function source(id, link, facts) {
  const known = [facts.title, facts.journal, facts.year].filter((f) => f && typeof f !== "object");
  return [
    facts.retracted === true && badge("Retracted", "retracted"),
    outward(id, link),
    known.map((fact) => ` · ${fact}`),
  ];
}

export function heading({ record: { id, text, meta }, link }) {
  const title = text.startsWith(meta.title) ? null : meta.title;
  return el("h2", { className: "source" }, source(id, link, { ...meta, title }));
}

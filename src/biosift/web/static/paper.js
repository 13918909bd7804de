// A paper with its entities and events. Selecting one marks its parts in the text, and says it.

import { addressOf } from "./address.js";
import { badge, button, counted, el, fill, outward, percent } from "./dom.js";
import { eventType, label, matched, nested, styled, triggerSpans } from "./marks.js";

const findings = new WeakMap();

/**
 * A paper's events, each with its `trigger`, its `parts` ({role, to}) and its `words`.
 * A trigger that has no event stands for one without parts.
 */
export function eventsOf(paper) {
  if (!findings.has(paper)) {
    const { entities = [], triggers, events = [] } = paper.record;
    const whole = events.map((event) => ({ ...event, words: paper.wording[event.id] }));
    const byId = new Map([...entities, ...triggers, ...whole].map((each) => [each.id, each]));
    for (const event of whole) {
      event.trigger = byId.get(event.trigger);
      event.parts = event.arguments.map(({ role, to }) => ({ role, to: byId.get(to) }));
    }
    const used = new Set(whole.map((event) => event.trigger));
    const bare = triggers
      .filter((trigger) => !used.has(trigger))
      .map((trigger) => ({ type: trigger.type, score: trigger.score, trigger, parts: [] }));
    findings.set(paper, [...whole, ...bare].sort((a, b) => a.trigger.start - b.trigger.start));
  }
  return findings.get(paper);
}

/** The events and entities that `events` are built on, with `events` themselves. */
export function withParts(events) {
  const found = new Set(events);
  for (const each of found) for (const { to } of each.parts ?? []) found.add(to);
  return [...found];
}

const modifiers = ({ negated, speculated }) => [
  negated && badge("Negated", "negated"),
  speculated && badge("Speculated", "speculated"),
];
const score = ({ score }) => score != null && el("span", { className: "score" }, percent(score));
const markOf = (each) => each.trigger ?? each;

/**
 * The nodes that show a paper. `events` are those to show. With `sentences`, only those are shown.
 * `matches` and `cited` are [start, end] stretches to set off. `open` unfolds the list of events.
 */
export function annotated(paper, { events = eventsOf(paper), sentences, matches = [], cited, open }) {
  const { text, meta, entities = [] } = paper.record;
  const nodes = new Map(); // of each entity and trigger
  const rows = new Map(); // of each listed event
  const actions = new Map(); // of each node that can be selected
  const details = el("div", { className: "details", role: "status" });

  function offer(node, marks, action) {
    for (const mark of marks) nodes.set(mark, [...(nodes.get(mark) ?? []), node]);
    actions.set(Object.assign(node, { role: "button", tabIndex: -1 }), action);
    return node;
  }

  function select(chosen = []) {
    for (const node of actions.keys()) {
      node.classList.remove("chosen", "part");
      delete node.dataset.role;
    }
    const each = (what, change) => nodes.get(markOf(what))?.forEach(change);
    for (const part of withParts(chosen)) {
      each(part, (node) => node.classList.add(chosen.includes(part) ? "chosen" : "part"));
    }
    for (const { role, to } of chosen.flatMap((event) => event.parts ?? [])) {
      each(to, (node) => (node.dataset.role = role.replace(/\d+$/, "")));
    }
    for (const [event, row] of rows) row.ariaPressed = chosen.includes(event);
    body.classList.toggle("selecting", chosen.length > 0);
    const first = chosen[0] && nodes.get(markOf(chosen[0]))?.[0];
    const close = () => {
      select();
      first?.focus();
    };
    const said = chosen.map((what) => el("div", {}, (what.parts ? eventDetails : entityDetails)(what, paper)));
    fill(details, first && [button("Close", close, "link"), said]);
    first?.scrollIntoView({ block: "nearest" });
  }

  const on = (triggers, among) => among.filter((event) => triggers.includes(event.trigger));
  const triggers = new Set(events.map((event) => event.trigger));
  const parts = withParts(events);
  const supporting = new Set(parts.map(markOf).filter((m) => !triggers.has(m) && !entities.includes(m)));
  const plain = (mark, className, action) => ({
    ...mark,
    wrap: (children) => offer(el("span", { className }, children), [mark], action),
  });
  const isTitled = typeof meta.title === "string" && `${text}\n`.startsWith(`${meta.title}\n`);
  const spans = [
    ...(isTitled ? [styled([0, [...meta.title].length], "title")] : []),
    ...(cited ? [styled(cited, "cited")] : []),
    ...entities.map((entity) => plain(entity, "entity", () => select([entity]))),
    ...[...supporting].map((trigger) => plain(trigger, "support", () => select(on([trigger], parts)))),
    ...triggerSpans([...triggers], (node, members) => {
      const own = on(members, events);
      for (const [key, word] of [["negated", "NOT"], ["speculated", "MAYBE"]]) {
        if (!own.some((event) => event[key])) continue;
        node.classList.add(key);
        node.dataset.label = `${own.every((event) => event[key]) ? "" : "PARTLY "}${word} ${node.dataset.label}`;
      }
      offer(node, members, () => select(own));
    }),
    ...matched(matches),
  ];
  const characters = [...text];
  const excerpt = (span) => el("span", { className: "excerpt" }, nested(characters, spans, ...span));
  const body = el("p", { className: "text" }, sentences?.map(excerpt) ?? nested(characters, spans));
  makeSelectable(body, actions);

  const inner = new Set(events.flatMap((event) => event.parts.map(({ to }) => to)));
  for (const event of events.filter((event) => event.words && !inner.has(event))) {
    const words = el("span", {}, modifiers(event), event.words);
    const toggle = () => select(row.ariaPressed === "true" ? [] : [event]);
    const row = button([words, score(event)], toggle, `event ${eventType(event.type).family}`);
    rows.set(event, Object.assign(row, { ariaPressed: false }));
  }
  const list = el("ul", {}, [...rows.values()].map((row) => el("li", {}, row)));
  const summary = el("summary", {}, `In words: ${counted(rows.size, "statement")}`);
  return [body, rows.size > 0 && el("details", { className: "events", open }, summary, list), details];
}

/** Tab stops at one mark of a text, and the arrow keys go on to the others. */
function makeSelectable(body, actions) {
  const stops = [...body.querySelectorAll("[role=button]")];
  if (stops.length) stops[0].tabIndex = 0;
  body.onclick = ({ target }) => actions.get(target.closest("[role=button]"))?.();
  body.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.altKey || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!step) return actions.get(event.target)?.();
    const next = stops[stops.indexOf(event.target) + step];
    if (!next) return;
    for (const stop of stops) stop.tabIndex = stop === next ? 0 : -1;
    next.focus();
  };
}

/** A mark's standard name and identifier, which leads to its database. */
const identity = ({ name, identifier }, { addresses }) =>
  identifier && [name && `${name} · `, outward(identifier, addresses[identifier])];

function eventDetails(event, paper) {
  const part = ({ role, to }) => [
    el("dt", {}, role.replace(/\d+$/, "")),
    el("dd", {}, to.words ?? to.text, to.identifier && el("span", { className: "source" }, " ", identity(to, paper))),
  ];
  const { type, trigger, words, parts } = event;
  return [
    el("p", {}, modifiers(event), el("b", {}, words ?? trigger.text), score(event)),
    el("p", { className: "source" }, `${label(type)}. ${eventType(type).definition} `, identity(trigger, paper)),
    parts.length > 0 && el("dl", {}, parts.map(part)),
  ];
}

function entityDetails(entity, paper) {
  const relations = el("a", { href: addressOf("relations", { name: entity.name ?? entity.text }) }, "Its relations");
  return [
    el("p", {}, el("b", {}, entity.text), score(entity)),
    el("p", { className: "source" }, label(entity.type), " · ", identity(entity, paper) || "No standard name", " · ", relations),
  ];
}

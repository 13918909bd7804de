// Building the page. A string always becomes a text node, never markup.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Replace the children of `node`. Arrays are flattened, and false or null is left out. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of present(children)) node.append(child);
  return node;
}

export const el = (tag, properties = {}, ...children) =>
  fill(Object.assign(document.createElement(tag), properties), children);

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

export const button = (text, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, text);

export const badge = (text, kind = "") => el("strong", { className: `badge ${kind}` }, text);

/** A link to another site, or plain text if there is no address. */
export const outward = (text, href) =>
  href ? el("a", { href, target: "_blank", rel: "noreferrer" }, text) : text;

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`);

// The API's messages name a field as `encoding=...`. These are the page's names for them.
const FIELDS = {
  source_format: "Format",
  encoding: "Encoding",
  id_column: "Id column",
  title_column: "Title column",
  abstract_column: "Abstract column",
  year: "Years",
  type: "Event",
  match: "Only sentences with",
  entity: "Name",
  agent: "Name",
  target: "Name",
  species: "Species",
  effect: "Effect",
  words: "Words",
};
const FILE_OPTION = /^source_format$|^encoding$|_column$/;

function worded(message) {
  if (typeof message !== "string") return message;
  const advised = message
    .replace(/`annotate\(model=[^`]*`/g, "“Annotate now”, in the Library.")
    .replace(/`(pmid|text)=[^`]*`/g, (_, name) => (name === "pmid" ? "the command line" : "the text box"))
    .replace(/`triggers=False`/g, "“Find their events too” unticked");
  return advised.replace(/`([a-z_]+)=['"]?([^`]*?)['"]?`/g, (whole, name, value) => {
    if (!Object.hasOwn(FIELDS, name)) return whole;
    const field = value === "..." ? `“${FIELDS[name]}”` : `“${FIELDS[name]}: ${value}”`;
    return FILE_OPTION.test(name) ? `${field} (under File options)` : field;
  });
}

/** The place where one activity says that it is loading, has failed, or has something to add. */
export class Status {
  #running = new AbortController();

  constructor(id) {
    this.place = $(id);
  }

  say(message, { kind = "", notes = [] } = {}) {
    const list = notes.length > 0 && el("ul", {}, notes.map((note) => el("li", {}, worded(note))));
    if (notes.length > 5) list.tabIndex = 0; // it scrolls
    fill(this.place, message && el("div", { className: `notice ${kind}` }, worded(message), list));
  }

  /** Abandon the run under way, and say nothing. */
  clear() {
    this.#running.abort();
    this.say("");
  }

  /** Run `work(signal)`. It cancels the run before it, whose late result would be stale. */
  async during(message, work) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    this.say(message, { kind: "loading" });
    const loading = this.place.firstChild;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.say(error.message, { kind: "error", notes: error.notes });
    }
    loading?.remove();
  }
}

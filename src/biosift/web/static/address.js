// The address holds the view and its state, as in #search?words=VEGF, so Back and bookmarks work.
// A view changes the address with `go`, and draws only what its `show(state)` is then given.

import { $ } from "./dom.js";

const links = [...document.querySelectorAll("nav a")];
const latest = new Map(); // each view's last address, to which its tab returns
const stale = new Set();
let views = {};
let current;

/** A query string. An array repeats its name, and what is false, null or "" is left out. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((v) => [name, v]));
  return `${new URLSearchParams(pairs.filter(([, value]) => value || value === 0))}`;
}

export const addressOf = (view, state = {}) => `#${[view, query(state)].filter(Boolean).join("?")}`;

/** Show a new state, as a step that Back undoes. The same state is loaded afresh. */
export function go(view, state) {
  const address = addressOf(view, state);
  if (address !== location.hash) history.pushState(null, "", address);
  route(true);
}

/** Note a change that the view has already drawn, such as a filter's. Back skips it. */
export function note(view, state) {
  latest.set(view, addressOf(view, state));
  if (view === current) history.replaceState(null, "", latest.get(view));
}

/** Make a view load again when it is next shown, because the library has changed. */
export function outdate(...names) {
  for (const name of names) stale.add(name);
}

export function start(all, onChange) {
  views = all;
  for (const link of links) {
    link.onclick = (event) => {
      const address = latest.get(link.hash.slice(1));
      if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      location.hash = address;
    };
  }
  route();
  addEventListener("hashchange", () => {
    const before = current;
    route();
    if (current === before) return;
    document.querySelector("section:not([hidden]) h1").focus();
    onChange();
  });
}

function route(afresh = false) {
  const [, name, search] = /^#?([^?]*)\??(.*)$/s.exec(location.hash);
  current = Object.hasOwn(views, name) ? name : "events";
  for (const dialog of document.querySelectorAll("dialog.sheet[open]")) dialog.close();
  for (const link of links) {
    const isCurrent = link.hash === `#${current}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    $(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
  }
  const state = new URLSearchParams(search);
  const address = `#${[current, `${state}`].filter(Boolean).join("?")}`;
  const subject = ["name", "question", "words"].map((key) => state.get(key)).find(Boolean);
  const heading = $(`${current}-view`).querySelector("h1").textContent;
  document.title = [subject, heading, "biosift"].filter(Boolean).join(" · ");
  if (stale.delete(current) || afresh || latest.get(current) !== address) {
    latest.set(current, address);
    views[current].show(state);
  }
}

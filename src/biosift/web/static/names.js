// Completion of a name from those in the library, as an ARIA combobox.

import { query } from "./address.js";
import { get } from "./api.js";
import { counted, el, fill } from "./dom.js";
import { label } from "./marks.js";

const PAUSE_MS = 120;

export const namesFor = async (prefix, signal, limit) => (await get(`names?${query({ prefix, limit })}`, signal)).names;

/** Choosing a name fills `input`, and submits its form. */
export function complete(input) {
  const list = el("ul", { id: `${input.id}-names`, role: "listbox", ariaLabel: "Names", hidden: true });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false });
  input.setAttribute("aria-controls", list.id);
  input.closest(".completing").append(list);
  let asking, active;

  function activate(option) {
    active = option;
    for (const each of list.children) each.ariaSelected = each === option;
    input.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  function offer(names = []) {
    asking?.abort();
    const option = ({ name, type, papers }, at) => {
      const facts = el("span", { className: "hint" }, `${label(type)} · ${counted(papers, "paper")}`);
      const onclick = () => {
        input.value = name;
        input.form.requestSubmit();
      };
      return el("li", { id: `${list.id}-${at}`, role: "option", onclick }, name, facts);
    };
    fill(list, names.map(option)).hidden = !names.length;
    input.ariaExpanded = names.length > 0;
    activate(null);
  }

  input.addEventListener("input", async () => {
    asking?.abort();
    activate(null);
    const { signal } = (asking = new AbortController());
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    // Completion is a convenience. If it fails, the search itself will say why.
    const names = input.value.trim() ? await namesFor(input.value, signal).catch(() => []) : [];
    if (!signal.aborted) offer(names);
  });
  input.onkeydown = (event) => {
    if (list.hidden) return;
    if (event.key === "ArrowDown") activate(active?.nextSibling ?? list.firstChild);
    else if (event.key === "ArrowUp") activate(active?.previousSibling ?? list.lastChild);
    else if (event.key === "Escape") offer();
    else if (event.key === "Enter" && active) active.click();
    else return;
    event.preventDefault();
  };
  list.onmousedown = (event) => event.preventDefault(); // or the input's blur would close it first
  input.onblur = () => offer();
  input.form.addEventListener("submit", () => offer());
}

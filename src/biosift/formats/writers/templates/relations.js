"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const plain = (text) => text.toLowerCase().replace(/[\u2010-\u2015\u2212]/g, "-");
const number = (count) => count.toLocaleString("en");

const relations = all("article").map((element) => ({
  element,
  effect: element.dataset.effect,
  score: Number(element.dataset.score),
  asserted: "asserted" in element.dataset,
  agent: plain(element.dataset.agent),
  target: plain(element.dataset.target),
  words: plain(element.textContent),
}));

function filter() {
  const typed = ["agent", "target", "words"].flatMap((field) =>
    plain(byId(field).value).split(/\s+/).filter(Boolean).map((word) => [field, word]),
  );
  const least = Number(byId("score").value);
  const onlyAsserted = byId("asserted").checked;
  const effects = new Set(all("input[name=effect]:checked").map((box) => box.value));
  const counts = {};
  let shown = 0;
  for (const relation of relations) {
    // An unticked effect keeps its count, which tells what ticking it would add.
    const counted =
      relation.score >= least &&
      (relation.asserted || !onlyAsserted) &&
      typed.every(([field, word]) => relation[field].includes(word));
    if (counted) counts[relation.effect] = (counts[relation.effect] ?? 0) + 1;
    relation.element.hidden = !(counted && effects.has(relation.effect));
    if (!relation.element.hidden) shown += 1;
  }
  for (const each of all("[data-count]")) each.textContent = number(counts[each.dataset.count] ?? 0);
  byId("least").value = least.toFixed(2);
  byId("shown").textContent = relations.length
    ? `Showing ${number(shown)} of ${number(relations.length)}.`
    : "No relation was found.";
}

document.querySelector("aside").addEventListener("input", filter);
filter();

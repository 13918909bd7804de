const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const number = (count) => count.toLocaleString("en");
const OUTCOMES = ["correct", "spurious", "missed"];
let confusion = null; // the chosen row of the table of confusions

// A label stands in its mark, or in a line under the sentence that names the mark by number.
const articles = all("article").map((element) => ({
  element,
  sentences: all(".s", element).map((element) => {
    const marks = all("mark", element);
    const labels = all("i", element).map((label) => {
      const line = label.closest("li");
      const mark = line ? marks[line.dataset.mark] : label.parentElement;
      return { label, line, mark, ...label.dataset };
    });
    return { element, text: element.querySelector("p").textContent, marks, labels };
  }),
}));

function ticked(name) {
  return new Set(all(`input[name=${name}]:checked`).map((box) => box.value));
}

// A prediction below the threshold is gone, and the gold annotation that it found is missed.
function outcomeAt(least, { outcome, score, found }) {
  if (found !== undefined) return Number(found) >= least ? "found" : "missed";
  return Number(score ?? 1) >= least ? outcome : null;
}

function measures({ correct, spurious, missed, found }) {
  const precision = correct / (correct + spurious) || 0;
  const recall = found / (found + missed) || 0;
  const f1 = (2 * precision * recall) / (precision + recall) || 0;
  return `Precision ${precision.toFixed(4)}, recall ${recall.toFixed(4)}, F1 ${f1.toFixed(4)}`;
}

function filter() {
  const pattern = wordPattern(byId("words").value);
  const least = Number(byId("score").value);
  const [types, outcomes] = [ticked("type"), ticked("outcome")];
  const counts = new Map();
  const totals = { correct: 0, spurious: 0, missed: 0, found: 0 };
  const shown = { correct: 0, spurious: 0, missed: 0 };
  let documents = 0;

  for (const article of articles) {
    let any = false;
    for (const { element, text, marks, labels } of article.sentences) {
      const matches = !pattern || text.search(pattern) >= 0;
      for (const mark of marks) mark.className = "";
      let some = false;
      for (const each of labels) {
        const outcome = matches ? outcomeAt(least, each) : null;
        // An unticked type keeps its count, which tells what ticking it would add.
        const key = `${outcome} ${each.type}`;
        counts.set(key, (counts.get(key) ?? 0) + 1);
        if (outcome && types.has(each.type)) totals[outcome] += 1;
        const isChosen = !confusion || each.confusion === String(confusion.sectionRowIndex);
        const isShown = isChosen && types.has(each.type) && outcomes.has(outcome);
        each.label.hidden = !isShown;
        if (each.line) each.line.hidden = !isShown;
        if (isShown) {
          shown[outcome] += 1;
          each.mark.classList.add(outcome);
          some = any = true;
        }
      }
      element.hidden = !some && !byId("whole").checked;
    }
    article.element.hidden = !any;
    documents += any;
  }

  for (const row of all("#types tbody tr")) {
    const type = row.querySelector("input").value;
    OUTCOMES.forEach((outcome, n) => {
      row.cells[n + 1].textContent = number(counts.get(`${outcome} ${type}`) ?? 0);
    });
  }
  const [gold, said] = confusion?.cells ?? [];
  byId("least").value = least.toFixed(2);
  byId("measures").textContent = measures(totals);
  byId("shown").textContent =
    `Showing ${OUTCOMES.map((outcome) => `${number(shown[outcome])} ${outcome}`).join(", ")} ` +
    `in ${number(documents)} document${documents === 1 ? "" : "s"}` +
    (confusion ? `, where gold ${gold.textContent} was called ${said.textContent}.` : ".");
  byId("clear").hidden = !(confusion || pattern || least || all("[name]:not(:checked, meta)").length);
}

function reset(type = null) {
  confusion = null;
  byId("words").value = "";
  byId("score").value = 0;
  for (const box of all("input[name]")) {
    box.checked = type === null || box.name !== "type" || box.value === type;
  }
}

function follow(row) {
  const isType = row.dataset.leads === "type";
  reset(isType && row.nextElementSibling ? row.cells[0].textContent : null); // the last is "all"
  if (!isType) confusion = row;
  filter();
  document.querySelector("main").scrollIntoView();
}

for (const row of all("tr[data-leads]")) {
  row.addEventListener("click", () => follow(row));
  row.addEventListener("keydown", (event) => event.key === "Enter" && follow(row));
}
for (const id of ["all", "none"]) {
  byId(id).addEventListener("click", () => {
    for (const box of all("input[name=type]")) box.checked = id === "all";
    filter();
  });
}
byId("clear").addEventListener("click", () => {
  reset();
  filter();
});
document.querySelector(".filters").addEventListener("input", filter);
filter();

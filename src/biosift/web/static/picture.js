// A name between what acts on it and what it acts on. An arrow's head shows the effect, and its
// width the number of papers. Names are HTML, so that they wrap; only the arrows are drawn.

import { counted, el, fill, svg } from "./dom.js";
import { label } from "./marks.js";

export const MOST_ARROWS = 9; // on each side
const ROW = 36; // pixels, for a neighbour with one arrow
const ASPECT = 12; // more, for a line that names the aspect
const APART = 18; // between arrows that share a node

export const FAMILIES = { increases: "up", decreases: "down", regulates: "regulation", binds: "molecular" };

export const aspectOf = ({ aspect }) => aspect && label(aspect).toLowerCase();

let watcher;

const thickness = (papers) => Math.min(9, 1.75 * Math.sqrt(Math.max(1, papers)));

/** An arrow from [x, y] to [x, y], which leaves and arrives level. */
function arrow(effect, [x0, y0], [x1, y1], width) {
  const half = 4 + width / 2;
  const diamond = (x, y) => svg("path", { class: "head", d: `M${x - half} ${y}l${half} ${-half} ${half} ${half} ${-half} ${half}z` });
  const [stop, ...heads] = {
    increases: () => [x1 - 10, svg("path", { class: "head", d: `M${x1} ${y1}l-11 ${-half}v${2 * half}z` })],
    decreases: () => [x1 - 2, svg("rect", { class: "head", x: x1 - 3.5, y: y1 - half - 1, width: 3.5, height: 2 * half + 2 })],
    regulates: () => [x1 - 2 * half + 1, svg("circle", { class: "ring", cx: x1 - half, cy: y1, r: half - 1 })],
    binds: () => [x1 - half, diamond(x1 - half, y1), diamond(x0 + half, y0)],
  }[effect]();
  const middle = (x0 + stop) / 2;
  const d = `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${stop} ${y1}`;
  return [svg("path", { class: "reach", d }), svg("path", { class: "line", d, "stroke-width": width }), heads];
}

/** A small arrow, for the legend and the tables. */
export const sign = (effect, kind = "") =>
  svg(
    "svg",
    { class: `arrow sign ${FAMILIES[effect]} ${kind}`, viewBox: "0 0 30 14", "aria-hidden": true },
    arrow(effect, [0, 7], [30, 7], 2),
  );

/** Place one side's groups. Those that share a neighbour and an aspect stand together. */
function laidOut(groups, end) {
  const nodes = Map.groupBy(groups.slice(0, MOST_ARROWS), (group) => `${group[`${end}_id`] ?? group[end]} ${group.aspect}`);
  const arrows = [];
  let height = 0;
  const neighbours = [...nodes.values()].map((own) => {
    const row = own[0].aspect ? ROW + ASPECT : ROW;
    const size = row + APART * (own.length - 1);
    own.forEach((group, at) => arrows.push({ group, y: height + row / 2 + APART * at }));
    height += size;
    return { group: own[0], size };
  });
  return { end, neighbours, arrows, height };
}

/**
 * Draw into `place`. `link(group, end)` makes the link to a neighbour, `say(group)` words a
 * group, and `open(group)` shows its sentences.
 */
export function draw(place, name, { incoming, outgoing }, { link, say, open }) {
  const sides = [laidOut(incoming, "agent"), laidOut(outgoing, "target")];
  const height = Math.max(3 * ROW, ...sides.map((side) => side.height));
  const centre = el("strong", { className: "centre" }, el("span", {}, name));
  centre.style.minHeight = `${APART * Math.max(2, ...sides.map((side) => side.arrows.length)) + 14}px`;

  const [left, right] = sides.map(({ end, neighbours }) => {
    const node = ({ group, size }) => {
      const anchor = link(group, end);
      // Or "MDM2 increases the ubiquitination of p53" would be drawn as "MDM2 increases p53".
      if (group.aspect) anchor.append(el("small", {}, `${end === "agent" ? "on " : ""}${aspectOf(group)}`));
      const each = el("li", {}, anchor);
      each.style.height = `${size}px`;
      return each;
    };
    const nodes = neighbours.length ? neighbours.map(node) : el("li", { className: "hint" }, "None found");
    return el("ul", { className: `neighbours ${end}` }, nodes);
  });
  const canvases = sides.map(() => svg("svg", { class: "arrows", height }));
  fill(place, left, canvases[0], centre, canvases[1], right);

  function drawArrows(side, canvas) {
    const width = canvas.getBoundingClientRect().width;
    const drawn = side.arrows.map(({ group, y }, at) => {
      const outer = y + (height - side.height) / 2;
      const inner = height / 2 + APART * (at - (side.arrows.length - 1) / 2);
      const [from, to] = side.end === "agent" ? [outer, inner] : [inner, outer];
      const words = `${say(group)}: ${counted(group.papers_for, "paper")} for, ${group.papers_against} against`;
      const kind = `arrow ${FAMILIES[group.effect]} ${group.papers_for ? "" : "unasserted"}`;
      const shape = arrow(group.effect, [3, from], [width - 3, to], thickness(group.papers_for));
      const node = svg("g", { class: kind, role: "button", tabindex: 0 }, svg("title", {}, words), shape);
      node.onclick = () => open(group);
      node.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        open(group);
      };
      return node;
    });
    fill(canvas, drawn);
  }

  watcher?.disconnect();
  watcher = new ResizeObserver(() => sides.forEach((side, at) => drawArrows(side, canvases[at])));
  watcher.observe(place);
}

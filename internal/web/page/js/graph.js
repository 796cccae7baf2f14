// Draws the tasks in the order in which they can run: a column for each step.

import { $, count, h } from "./dom.js";

const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export function graph(waves) {
  const nodes = new Map();
  const node = ({ id, title, files, depends_on: after }) => {
    const onclick = () => $(`[data-task="${id}"] .part`)?.focus();
    const detail = [count(files, "file"), after && `after ${after.join(", ")}`].filter(Boolean).join(" · ");
    nodes.set(id, h("button.node", { onclick }, h("span.number", `${id}`), h("span", title, h("small", detail))));
    return nodes.get(id);
  };
  const column = (wave, i) =>
    h("div.wave", h("span.label", `Step ${i + 1}${wave.length > 1 ? " · side by side" : ""}`), h("div", wave.map(node)));
  const lines = svg("svg");
  lines.ariaHidden = "true";
  const figure = h(waves.length > 4 ? "div.graph.tall" : "div.graph", lines, waves.map(column));
  const edges = directEdges(waves.flat());
  new ResizeObserver(() => lines.replaceChildren(...edges.map(([from, to]) => curve(figure, nodes.get(from), nodes.get(to))))).observe(figure);
  return waves.length > 0 && figure;
}

// directEdges leaves out a dependency that another one implies. Tasks come in running order.
function directEdges(tasks) {
  const ancestors = new Map();
  return tasks.flatMap(({ id, depends_on = [] }) => {
    const parents = depends_on.filter((parent) => ancestors.has(parent));
    const implied = new Set(parents.flatMap((parent) => [...ancestors.get(parent)]));
    ancestors.set(id, new Set([...parents, ...implied]));
    return parents.filter((parent) => !implied.has(parent)).map((parent) => [parent, id]);
  });
}

function curve(figure, from, to) {
  const [origin, a, b] = [figure, from, to].map((element) => element.getBoundingClientRect());
  const [x1, y1] = [a.right - origin.left, a.top + a.height / 2 - origin.top];
  const [x2, y2] = [b.left - origin.left - 3, b.top + b.height / 2 - origin.top];
  const turn = Math.max(x1, x2 - 44);
  const middle = (turn + x2 - 6) / 2;
  const path = svg("path");
  path.setAttribute("d", `M${x1} ${y1}H${turn}C${middle} ${y1} ${middle} ${y2} ${x2 - 6} ${y2}H${x2}m-4 -4l4 4l-4 4`);
  return path;
}

// Compares any two versions of the plan.

import { call } from "./api.js";
import { $, capital, count, fill, h } from "./dom.js";

export function drawChanges({ versions = [] }) {
  const view = $("[data-view=changes]");
  if (versions.length < 2) {
    fill(view, h("p.empty", "There is only one version of this plan, so there is nothing to compare."));
    return;
  }
  const result = h("div", { "aria-live": "polite" });
  const choice = (id, chosen) =>
    h("select", { id, onchange: compare }, versions.map((v) => h("option", { value: v.id, selected: v === chosen && "" }, v.label)));
  // What a reader wants first is all that the latest run changed.
  const latestRun = versions.at(-1).id.split(".")[0];
  const firstOfRun = versions.findIndex((v) => v.id.split(".")[0] === latestRun);
  const [from, to] = [choice("from", versions[Math.max(firstOfRun - 1, 0)]), choice("to", versions.at(-1))];
  fill(view, h("div.compare", h("label", "From", from), h("label", "To", to)), result);
  compare();

  async function compare() {
    const asked = { from: from.value, to: to.value };
    const content = await call("changes", asked).then(draw, (error) => h("p.empty", capital(error.message)));
    if (asked.from === from.value && asked.to === to.value) fill(result, content);
  }
}

function draw(changes) {
  if (changes.length === 0) return h("p.empty", "These two versions read the same.");
  const sections = Map.groupBy(changes, (change) => change.section);
  const passage = ({ parts }) => h("p", parts.map(marked));
  return [
    h("p.soft", `${count(changes.length, "change")} in ${count(sections.size, "section")}`),
    [...sections].map(([section, below]) => h("section.change", h("h3", section), below.map(passage))),
  ];
}

// marked leaves the spaces around changed words unmarked.
function marked({ text, mark }) {
  if (!mark) return text;
  const words = text.trim() || text;
  const start = text.indexOf(words);
  return [text.slice(0, start), h(mark, words), text.slice(start + words.length)];
}

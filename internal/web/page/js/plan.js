// Lays out the plan. Known sections get a layout of their own, but every block is drawn.

import { commentable } from "./comments.js";
import { $, fill, h, pill } from "./dom.js";
import { graph } from "./graph.js";
import { blocks, inline, plain, table } from "./prose.js";
import { fateOf, severityOf } from "./rounds.js";

// outline nests blocks under their headings.
function outline(all) {
  const path = [{ level: 0, name: "", blocks: [], sections: [] }];
  for (const [index, block] of all.entries()) {
    if (block.kind !== "heading") {
      path.at(-1).blocks.push(block);
      continue;
    }
    if (index === 0 && block.level === 1) continue; // the masthead has the title
    while (path.at(-1).level >= block.level) path.pop();
    const section = { ...block, name: plain(block.spans), id: `s${index}`, blocks: [], sections: [] };
    path.at(-1).sections.push(section);
    path.push(section);
  }
  return path[0];
}

const taskHeading = /^task\s*(\d+)\s*[:：.]?\s*/i;

// The classes of the sections that have a layout of their own.
const layouts = {
  "before you approve": "stakes", options: "options", guardrails: "pair", "ralplan-dr": "pair", tasks: "tasks",
};

function draw(section, view) {
  const name = section.name.toLowerCase();
  const task = section.name.match(taskHeading);
  const chosen = name.endsWith("(chosen)");
  let title = inline(section.spans);
  if (task) title = [h("span.number", task[1]), " ", section.name.slice(task[0].length)];
  if (chosen) title = [section.name.slice(0, -"(chosen)".length), pill("good", "Chosen")];
  return h("section",
    { id: section.id, "data-layout": Object.hasOwn(layouts, name) && layouts[name], "data-task": task?.[1], "data-chosen": chosen && "" },
    commentable(h("div.heading", h(`h${Math.max(section.level, 2)}`, title)), section.name, { whole: true }),
    name === "tasks" && graph(view.waves ?? []),
    blocks(section.blocks, section.name, name === "review" ? findings : table),
    section.sections.length > 0 && h("div.sections", section.sections.map((below) => draw(below, view))),
  );
}

// findings draws the review's table, whose rows are "A1: problem | severity | outcome".
function findings(rows, section) {
  if (rows[0].map(plain).join() !== "Finding,Severity,Outcome" || rows.some((row) => row.length !== 3)) return table(rows, section);
  return h("div.findings", rows.slice(1).map(([[opening, ...rest], severity, outcome]) => {
    const [, id, words] = opening?.text.match(/^(?:([A-Z]\d+): )?(.*)$/) ?? [];
    const [fate, ...grounds] = plain(outcome).split(": ");
    return commentable(h("div.finding",
      h("div.tags", h("b", id), " ", severityOf(plain(severity)), " ", fateOf(fate), " "),
      h("p", inline([{ ...opening, text: words }, ...rest])),
      grounds.length > 0 && h("p.soft", grounds.join(": ")),
    ), section);
  }));
}

export function drawPlan(view) {
  const top = outline(view.blocks ?? []);
  fill($("[data-view=plan]"),
    !view.blocks && h("p.empty", "There is no draft yet. It will appear here as soon as the Planner has written one."),
    blocks(top.blocks, ""),
    top.sections.map((section) => draw(section, view)),
  );
  fill($("#contents"), top.sections.map(({ id, name }) => h("a", { href: `#${id}` }, name)));
  markPlace();
}

// markPlace shows in the contents which section is being read.
export function markPlace() {
  const links = [...$("#contents").children];
  const reached = links.findLast((link) => $(link.hash).getBoundingClientRect().top < innerHeight / 3) ?? links[0];
  for (const link of links) link.ariaCurrent = link === reached ? "location" : null;
}

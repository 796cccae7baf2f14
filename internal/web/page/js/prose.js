// Draws the server's blocks and spans.

import { cite } from "./code.js";
import { commentable } from "./comments.js";
import { h } from "./dom.js";

export const plain = (spans = []) => spans.map((span) => span.text).join("");

// seamed lets a long path or name break between its parts.
export const seamed = (code) => code.split(/(?<=\w(?:\/|::))/).map((part, i) => [i > 0 && h("wbr"), part]);

// A browser would break a short flag such as --dry-run at its hyphens.
const short = /^[ -~]{1,24}$/;

export function inline(spans = []) {
  return spans.map(({ text, bold, code, cites, break: newLine }) => {
    let node = code ? h(short.test(text) ? "code.unbroken" : "code", seamed(text)) : text;
    if (cites) node = cite(cites, seamed(text));
    return [newLine && h("br"), bold ? h("strong", node) : node];
  });
}

const tones = {
  "still open": "bad", breaks: "warn", "cannot be undone": "grave", "your decision": "info",
  pro: "good", con: "warn", "invalid because": "bad",
};

export function field(label, ...content) {
  const name = label.toLowerCase();
  return h("div.field", { "data-label": name, "data-tone": tones[name] }, h("span.label", label), " ", h("div.value", content));
}

// blocks draws what is below the heading called section.
export function blocks(all, section, drawTable = table) {
  const nodes = [];
  let list;
  for (const block of all) {
    const node = block.kind === "table" ? drawTable(block.rows, section) : commentable(leaf(block), section);
    node.dataset.depth = Math.min(block.level, 4);
    if (block.kind !== "item") list = null;
    else if (!list) nodes.push((list = h("div.list", { role: "list" })));
    if (list) list.append(h("div", { role: "listitem" }, node));
    else nodes.push(node);
  }
  return nodes;
}

function leaf({ kind, marker, label, spans, code }) {
  if (kind === "code") return h("div.block", h("pre", code));
  if (kind === "paragraph") return h("div.block", h("p", inline(spans)));
  if (label && !marker) return field(label, inline(spans));
  return h("div.item", h("span.marker", { "data-marker": marker ?? "•" }), h("div.value", label && h("b", `${label}: `), inline(spans)));
}

export function table([head, ...rows], section) {
  const row = (tag) => (cells) => h("tr", cells.map((cell) => h(tag, inline(cell), " ")));
  return commentable(h("div.block", h("div.scrolls", h("table", h("thead", row("th")(head)), h("tbody", rows.map(row("td")))))), section);
}

// Opens cited code below the passage that cites it.

import { call } from "./api.js";
import { fill, h } from "./dom.js";

const opened = new WeakMap();

// cite is no button element, which could not flow over a line's end as text does.
export function cite(citation, label) {
  const onclick = () => toggleCode(button, citation);
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  const button = h("span.cite", { role: "button", tabindex: 0, onclick, onkeydown, "aria-expanded": "false", title: "Show the code" }, label);
  return button;
}

async function toggleCode(button, citation) {
  const open = opened.get(button);
  button.setAttribute("aria-expanded", !open);
  if (open) {
    opened.delete(button);
    open.remove();
    return;
  }
  const figure = h("figure.excerpt");
  opened.set(button, figure);
  const close = h("button.quiet", { onclick: () => (toggleCode(button), button.focus()) }, "Close");
  try {
    const { path, first, lines, from, to, note } = await call("code", citation);
    const row = (line, i) => h(first + i >= from && first + i <= to ? "div.cited" : "div", { "data-line": first + i }, h("span", line));
    fill(figure, h("figcaption", h("span", path), note && h("span.note", note), close), h("pre", { tabindex: 0 }, h("code", lines.map(row))));
  } catch (error) {
    fill(figure, h("figcaption", h("span.note", error.message), close));
  }
  if (opened.get(button) === figure) button.closest(".part, .field, .banner").after(figure);
}

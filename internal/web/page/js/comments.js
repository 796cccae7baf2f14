// Shows each comment below the part of the plan that it is about.

import { $, h } from "./dom.js";
import { comments, create, edit, events, stateOf } from "./outbox.js";

const maxQuote = 240;
const maxText = 10000;

const places = new WeakMap(); // of a part: its section, and its words unless it is a heading
const cards = new Map();
let writing; // the comment that has a card even while it is empty

const squeezed = (words) => words.replace(/\s+/g, " ").trim();

// commentable lets the reader comment on a part. Only a heading's button is a tab stop; j and k reach the rest.
export function commentable(part, section, { whole = false } = {}) {
  places.set(part, { section, words: whole ? "" : squeezed(part.textContent) });
  part.classList.add("part");
  part.tabIndex = -1;
  part.append(h("button.add", {
    title: "Comment", "aria-label": `Comment on ${section || "the plan"}`, tabindex: whole ? 0 : -1,
    onmousedown: (event) => event.preventDefault(), // keeps the selection
    onclick: () => commentOn(part),
  }));
  return part;
}

export function commentOn(part) {
  if (!places.has(part) || !("commenting" in document.body.dataset)) return;
  const { section, words } = places.get(part);
  const selected = squeezed(getSelection().toString());
  writing = create(section, [...(selected && words.includes(selected) ? selected : words)].slice(0, maxQuote).join(""));
  placeComments();
  cards.get(writing.id).querySelector("textarea").focus();
}

// partOf finds a comment's passage, or else its heading, or else the title.
function partOf({ section, quote }) {
  const parts = [...document.querySelectorAll(".part")].filter((part) => places.get(part)?.section === section);
  const holds = (part) => quote && places.get(part).words.includes(quote);
  return parts.find(holds) ?? parts[0] ?? $("#masthead .part");
}

function card(comment) {
  const input = h("textarea", {
    rows: 2, maxlength: maxText, placeholder: "What should change?", "aria-label": "Comment",
    oninput: () => edit((writing = comment), input.value),
    onkeydown: (event) => {
      const done = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
      if (!done || event.isComposing) return;
      partOf(comment).focus();
    },
    onblur: () => {
      if (writing === comment && document.hasFocus()) writing = null;
      setTimeout(placeComments);
    },
  });
  const remove = () => {
    partOf(comment).focus();
    writing = null;
    edit(comment, "");
  };
  return h("div.comment", h("q"), input, h("footer", h("span", { role: "status" }), h("button.quiet", { onclick: remove }, "Delete")));
}

const states = { saved: "Saved, not sent yet", saving: "Saving…", failing: "Not saved: copy this text before you close the page" };

export function placeComments() {
  for (const [id, node] of cards) {
    const comment = comments.get(id);
    if (comment && (comment.text || comment === writing)) continue;
    cards.delete(id);
    node.remove();
  }
  for (const comment of comments.values()) {
    if (!comment.text && comment !== writing) continue;
    if (!cards.has(comment.id)) cards.set(comment.id, card(comment));
    const node = cards.get(comment.id);
    if (!node.isConnected) attach(node, comment);
    const input = node.querySelector("textarea");
    if (input.value !== comment.text) input.value = comment.text;
    input.readOnly = Boolean(comment.run);
    node.dataset.state = comment.run ? "sent" : stateOf(comment);
    const status = node.querySelector("[role=status]");
    const words = comment.run ? "Sent to the Planner" : comment.text ? states[stateOf(comment)] : "";
    if (status.textContent !== words) status.textContent = words;
  }
}

function attach(node, comment) {
  let last = partOf(comment);
  if (!last) return;
  const { section, words } = places.get(last);
  const obvious = section === comment.section && words.startsWith(comment.quote) && [...comment.quote].length >= Math.min([...words].length, maxQuote);
  node.querySelector("q").textContent = obvious ? "" : comment.quote || comment.section;
  while (last.nextElementSibling?.matches(".comment")) last = last.nextElementSibling;
  last.after(node);
}

events.addEventListener("change", placeComments);

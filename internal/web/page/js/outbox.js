// Keeps the comments, and gets every edit to the server, which writes it to disk.

import { call } from "./api.js";

const saveDelay = 200;

export const comments = new Map();
export const events = new EventTarget();

const unsaved = new Set();
const onServer = new Set();
let timer;
let failing = false;

const changed = () => events.dispatchEvent(new Event("change"));

export const pending = () => [...comments.values()].filter((c) => c.text.trim() && !c.run);

export const stateOf = (comment) => (!unsaved.has(comment) ? "saved" : failing ? "failing" : "saving");

export function create(section, quote) {
  const id = `${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
  const comment = { id, section, quote, text: "", edit: 0 };
  comments.set(id, comment);
  return comment;
}

export function edit(comment, text) {
  Object.assign(comment, { text, edit: Math.max(Date.now(), comment.edit + 1) });
  unsaved.add(comment);
  timer ??= setTimeout(flush, saveDelay);
  changed();
}

// flush resolves to whether every comment is on disk. A failure is tried again at the next pulse.
export async function flush({ keepalive } = {}) {
  clearTimeout(timer);
  timer = null;
  const results = await Promise.allSettled([...unsaved].map(async (comment) => {
    const sent = comment.edit;
    await call("comment", comment, { keepalive });
    if (comment.edit === sent) unsaved.delete(comment);
  }));
  failing = results.some(({ status }) => status === "rejected");
  changed();
  return !failing;
}

// adopt takes in the server's comments, which another tab or a revision may have changed.
export function adopt(theirs) {
  const listed = new Set(theirs.map(({ id }) => id));
  for (const [id, comment] of comments) {
    if (onServer.has(id) && !listed.has(id) && !unsaved.has(comment)) comments.delete(id);
  }
  for (const comment of theirs) {
    const ours = comments.get(comment.id);
    onServer.add(comment.id);
    if (!ours) comments.set(comment.id, comment);
    else if (comment.edit >= ours.edit) Object.assign(ours, { run: "" }, comment);
  }
  if (failing) flush();
  changed();
}

addEventListener("pagehide", () => flush({ keepalive: true }));
addEventListener("beforeunload", (event) => failing && event.preventDefault());

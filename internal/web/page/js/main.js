// Keeps the page in step with the plan file and its run.

import { call, signIn, Stopped } from "./api.js";
import { drawChanges } from "./changes.js";
import { commentable, placeComments } from "./comments.js";
import { approve, cautions, reject, revise } from "./dialogs.js";
import { $, banner, capital, command, fill, h, pill } from "./dom.js";
import { showView } from "./navigation.js";
import { adopt, events, pending } from "./outbox.js";
import { drawPlan } from "./plan.js";
import { drawRounds } from "./rounds.js";
import { drawRun } from "./run.js";

const pulseTime = 1000;

let view; // the text that the reader has before them
let pulse;
let progress; // of the run, when the view was loaded
let standing;

// languageOf chooses the glyphs of Han characters, and the rules for breaking lines.
function languageOf(words) {
  const share = (script) => (words.match(script)?.length ?? 0) / words.length;
  if (share(/\p{sc=Hangul}/gu) > 0.05) return "ko";
  if (share(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu) > 0.05) return "ja";
  return share(/\p{sc=Han}/gu) > 0.05 ? "zh" : "en";
}

// load leaves an unchanged text alone, with the code that is open in it and the comment being typed.
async function load() {
  const before = view;
  view = await call("plan");
  const focused = document.activeElement;
  if (view.source !== before?.source || view.digest !== before.digest) drawText();
  drawRounds(view);
  drawChanges(view);
  placeComments();
  focused.focus({ preventScroll: true });
}

function drawText() {
  document.title = `${view.title} · ralplan`;
  $("main").lang = $("dialog").lang = languageOf(view.source || view.title);
  document.body.toggleAttribute("data-commenting", view.digest !== "");
  const agreement = view.consensus.includes("reached") ? `Consensus ${view.consensus}` : capital(view.consensus);
  const facts = [agreement, view.mode === "deliberate" && "Deliberate mode", view.base && `Planned at ${view.base}`];
  fill($("#masthead"),
    h("p.path", view.name),
    commentable(h("div.heading", h("h1", view.title)), "", { whole: true }),
    h("p.facts", h("span", { id: "status" }), facts.map((fact) => fact && h("span", fact))),
    cautions(view),
  );
  drawPlan(view);
  $("[data-view=source]").textContent = view.source;
  $("#tabs").hidden = false;
  standing = null;
  showView();
}

const tones = { approved: "good", rejected: "bad", invalid: "bad", draft: "info" };

function drawStanding() {
  const stale = pulse.digest !== view.digest;
  const status = stale ? "out of date" : pulse.status || "draft";
  const busy = Boolean(pulse.run && !pulse.run.ended);
  $("#actions").hidden = !view.digest;
  $("#revise").disabled = busy;
  $("#approve").hidden = !pulse.may_decide || status === "approved";
  $("#reject").hidden = !pulse.may_decide || status === "rejected";
  $("#approve").disabled = $("#reject").disabled = busy && pulse.run.status === "running";
  if (status === standing) return;
  standing = status;
  fill($("#status"), pill(tones[status] ?? "warn", capital(status)));
  // A text that changes under the reader's eyes would be approved unread.
  banner($("#stale"), stale && h("div.steps",
    h("b", "The plan file has changed since you opened it."),
    h("button", { onclick: () => load().then(refresh).catch(report) }, "Show the new text"),
  ));
  fill($("#outcome"),
    status === "approved" && h("div.banner.good", h("p", h("b", "Approved."), " Carry it out with one of these:"), view.next.map(command)),
    status === "pending approval" && !pulse.may_decide &&
      h("div.banner", "This link can read and comment. To decide, run ", h("code", "ralplan approve"), " or ", h("code", "ralplan open"), " in your own terminal."),
  );
}

async function refresh() {
  pulse = await call("pulse");
  const { run } = pulse;
  const now = run ? [run.id, run.turns, run.ended].join() : "";
  if (!view || now !== progress || (!view.digest && pulse.digest)) {
    const before = view?.digest;
    if (!view || run?.ended || pulse.digest === before) await load();
    progress = now;
    if (before && view.digest !== before) location.hash = "changes";
  }
  drawStanding();
  drawRun(run, view.name);
  adopt(pulse.comments);
}

function report(error) {
  const expected = error instanceof Stopped && (standing === "approved" || standing === "rejected");
  const words = error ? `${capital(error.message)}.` : "";
  $("#trouble").classList.toggle("bad", !expected);
  if ($("#trouble").textContent !== words) banner($("#trouble"), words);
}

async function beat() {
  await refresh().then(() => report(), report);
  setTimeout(beat, pulseTime);
}

for (const [id, dialog, status] of [["approve", approve, "approved"], ["reject", reject, "rejected"], ["revise", revise]]) {
  $(`#${id}`).onclick = async () => {
    if (!(await dialog(view))) return;
    scrollTo(0, 0);
    // With --once the server is gone as soon as it has a decision.
    if (status) pulse.status = status;
    drawStanding();
    refresh().catch(report);
  };
}

events.addEventListener("change", () => {
  $("#pending").textContent = pending().length;
  $("#pending").hidden = pending().length === 0;
});

signIn().then(beat, report);

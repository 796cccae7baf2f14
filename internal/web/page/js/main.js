// Keeps the page in step with the plan file and its run.

import { call, signIn } from "./api.js";
import { drawChanges } from "./changes.js";
import { commentable } from "./comments.js";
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

async function load() {
  view = await call("plan");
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
  drawRounds(view);
  drawChanges(view);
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
    h("button", { onclick: () => load().then(refresh) }, "Show the new text"),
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
  const words = error ? `${capital(error.message)}.` : "";
  if ($("#trouble").textContent !== words) banner($("#trouble"), words);
}

async function beat() {
  await refresh().then(() => report(), report);
  setTimeout(beat, pulseTime);
}

for (const [id, dialog] of Object.entries({ approve, reject, revise })) {
  $(`#${id}`).onclick = async () => {
    if (!(await dialog(view))) return;
    scrollTo(0, 0);
    refresh().catch(report);
  };
}

events.addEventListener("change", () => {
  $("#pending").textContent = pending().length;
  $("#pending").hidden = pending().length === 0;
});

signIn().then(beat, report);

// Tells the argument: each round's verdict, and each finding with its fate.

import { commentable } from "./comments.js";
import { $, capital, fill, h, pill } from "./dom.js";
import { field, inline } from "./prose.js";

export const severityOf = (severity) => pill({ critical: "bad", major: "warn" }[severity], severity);

export function fateOf(fate) {
  const tone = fate.startsWith("open") ? "bad" : /^(fixed|closed)/.test(fate) ? "good" : undefined;
  return h("span.fate", { "data-tone": tone }, capital(fate));
}

const verdicts = {
  approve: ["good", "The Critic approves"],
  iterate: ["warn", "Sent back"],
  reject: ["bad", "Approach rejected"],
  "": ["info", "Under review"],
};

function finding(f) {
  const details = { Cause: f.cause, Evidence: f.evidence, Fix: f.fix, Planner: f.response, Closed: f.closure };
  return h("div.finding",
    h("div.tags", h("b", f.id), severityOf(f.severity), h("span.soft", `${f.by} on ${f.place}`), fateOf(f.fate)),
    commentable(h("div.block", h("p.problem", inline(f.problem))), `Finding ${f.id}`),
    Object.entries(details).map(([label, spans]) => spans.length > 0 && field(label, inline(spans))),
  );
}

function round({ number, verdict, reason, findings = [] }) {
  const [tone, words] = verdicts[verdict];
  return h("li", { "data-tone": tone },
    h("h3", `Round ${number}`, pill(tone, words)),
    reason.length > 0 && h("div.part", h("p.soft", inline(reason))),
    h("div.findings", findings.map(finding)),
  );
}

export function drawRounds({ debates = [] }) {
  fill($("[data-view=rounds]"),
    debates.length === 0 && h("p.empty", "This plan was made in another checkout, which has its rounds. Its Review section has every finding."),
    debates.map(({ title, request, rounds = [] }) => [h("h2", title), h("blockquote", request), h("ol.timeline", rounds.map(round))]),
  );
}

// Follows the plan's latest run.

import { call } from "./api.js";
import { $, banner, capital, command, h } from "./dom.js";

const roles = ["planner", "architect", "critic"];

function spending({ input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd, unpriced }) {
  const tokens = input_tokens + output_tokens + cache_read_tokens + cache_write_tokens;
  if (tokens === 0) return [];
  return [`${tokens.toLocaleString("en", { notation: "compact" })} tokens`, unpriced ? "price unknown" : `$${cost_usd.toFixed(2)}`];
}

function elapsed(began) {
  const seconds = Math.max(Math.floor((Date.now() - Date.parse(began)) / 1000), 0);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function cancelButton(id) {
  const onclick = ({ target }) => {
    target.disabled = true;
    call("cancel", id).catch(() => (target.disabled = false));
  };
  return h("button.quiet", { onclick }, "Cancel the run");
}

function content(run, name) {
  if (run.status === "cancelled") return h("p", "The run was cancelled. Any comments that you sent are pending again.");
  if (run.ended) return run.plan && name && run.plan !== name && [
    h("p", "The revision was saved beside this plan, which is unchanged and keeps your comments."), command(`ralplan open ${run.id}`),
  ];
  if (run.status === "running" || run.status === "waiting") return [
    h("div.steps", { role: "status" },
      h("b", `Round ${run.round} of at most ${run.max_rounds}`),
      (roles.includes(run.role) ? roles : [run.role]).map((role) =>
        h("span", { "aria-current": role === run.role && "step" }, role === "user" ? "Your turn" : capital(role))),
      cancelButton(run.id),
    ),
    h("p.soft.activity"),
    run.status === "waiting" && command(`ralplan status ${run.id}`),
  ];
  return [
    h("div.steps", h("b", `The run is ${run.status}.`), cancelButton(run.id)), run.reason && h("p", capital(run.reason)), command(`ralplan resume ${run.id}`),
  ];
}

let drawn;

// drawRun rebuilds the banner only when its controls change, so that they keep the focus.
export function drawRun(run, name) {
  const shape = run && [run.id, run.status, run.round, run.role, name].join();
  if (shape !== drawn) banner($("#run"), run && content(run, name));
  drawn = shape;
  const activity = $("#run .activity");
  const doing = run?.status === "waiting" ? "waiting for you or your own agent; this command says how to go on" : run?.activity || "thinking";
  if (activity) activity.textContent = [elapsed(run.began), ...spending(run.usage), doing].join(" · ");
}

// The three answers to a plan: approve, request changes, reject.

import { call } from "./api.js";
import { $, capital, count, fill, h } from "./dom.js";
import { create, edit, flush, pending } from "./outbox.js";
import { field, inline, plain, seamed } from "./prose.js";

// ask resolves once the dialog has closed, to whether act has succeeded.
function ask({ title, body, verb, tone = "primary", act, refused }) {
  const dialog = $("dialog");
  const failure = h("div.banner.bad", { role: "alert", hidden: "" });
  const confirm = h(`button.${tone}`, { id: "confirm", disabled: refused && "" }, verb);
  confirm.onclick = async () => {
    confirm.disabled = true;
    try {
      await act();
      dialog.close("done");
    } catch (error) {
      fill(failure, `${capital(error.message)}.`).hidden = confirm.disabled = false;
    }
  };
  fill(dialog,
    h("h2", { id: "dialog-title", tabindex: -1, autofocus: !body.some((node) => node?.autofocus) && "" }, title),
    h("div.body", body),
    failure,
    h("footer", h("button", { onclick: () => dialog.close() }, "Cancel"), confirm),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "done"), { once: true }));
}

export function cautions({ warnings = [], errors = [] }) {
  return [errors.map((spans) => h("div.banner.bad", h("p", inline(spans)))), warnings.map((spans) => h("div.banner.warn", h("p", inline(spans))))];
}

const kept = () => pending().length > 0 && h("div.banner", `You have ${count(pending().length, "unsent comment")}: kept for later, and no part of this decision.`);

// approve names the digest of the view that it was opened on, whatever happens to the file meanwhile.
export function approve(view) {
  const open = view.blocks.filter(({ label }) => label?.toLowerCase() === "still open");
  return ask({
    title: view.errors ? "This plan cannot be approved" : "Approve this plan?",
    body: [
      cautions(view),
      open.map(({ spans }) => h("div.banner.bad", `Still open: ${plain(spans)}`)),
      view.commands && [h("p", view.rights), h("div.commands", view.commands.map((line) => h("code", seamed(line))))],
      h("p.soft", view.errors ? "Edit the file, or request changes." : "Nothing runs until you start it. Any edit to the plan voids your approval."),
      kept(),
    ],
    verb: "Approve",
    refused: Boolean(view.errors),
    act: () => call("approve", view.digest),
  });
}

export function reject() {
  return ask({
    title: "Reject this plan?",
    body: [h("p.soft", "It cannot be carried out then. The file stays, and you can still revise or approve it."), kept()],
    verb: "Reject",
    tone: "danger",
    act: () => call("reject"),
  });
}

export function revise() {
  const general = create("", "");
  const input = h("textarea", {
    rows: 3, maxlength: 10000, autofocus: "", "aria-label": "Comment on the whole plan",
    placeholder: pending().length > 0 ? "Anything else?" : "What should change?",
    oninput: () => edit(general, input.value),
  });
  return ask({
    title: "Request changes",
    body: [
      h("p.soft", "The Planner edits the plan, and the Architect and the Critic review all of it again."),
      pending().map(({ section, text }) => field(section || "The whole plan", text)),
      input,
    ],
    verb: "Send as a revision",
    act: async () => {
      if (!(await flush())) throw new Error("the comments could not be saved, so nothing was sent");
      await call("revise");
    },
  });
}

// The views, and the keyboard.

import { commentOn } from "./comments.js";
import { $ } from "./dom.js";
import { markPlace } from "./plan.js";

const tabs = [...$("#tabs").children];

// showView shows the view that the address names. Any other address is a place in the plan.
export function showView() {
  const tab = tabs.find(({ hash }) => hash === location.hash) ?? tabs[0];
  for (const other of tabs) {
    other.ariaCurrent = other === tab ? "page" : null;
    $(`[data-view=${other.hash.slice(1)}]`).hidden = other !== tab;
  }
  document.body.dataset.showing = tab.hash.slice(1);
  markPlace();
}

addEventListener("hashchange", () => {
  if (location.hash.includes("=")) return location.reload(); // a new link, for the same port
  showView();
  const section = document.getElementById(location.hash.slice(1));
  if (section) section.scrollIntoView();
  else scrollTo(0, 0);
});

addEventListener("scroll", markPlace, { passive: true });

function move(by) {
  const parts = [...document.querySelectorAll("main .part")].filter((part) => part.offsetParent);
  const here = parts.indexOf(document.activeElement.closest(".part"));
  const next = here < 0 ? parts.find((part) => part.getBoundingClientRect().top > 60) : parts[here + by];
  next?.focus({ focusVisible: true });
}

// Keys go by their place, so that they also work under a Korean or Japanese layout.
const keys = {
  KeyJ: () => move(1),
  KeyK: () => move(-1),
  KeyC: () => commentOn(document.activeElement.closest(".part") ?? $("#masthead .part")),
  ...Object.fromEntries(tabs.map((tab, i) => [`Digit${i + 1}`, () => tab.click()])),
};

addEventListener("keydown", (event) => {
  const typed = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code;
  if (!keys[typed] || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("textarea, select, dialog")) return;
  event.preventDefault();
  keys[typed]();
});

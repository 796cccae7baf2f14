// Every node is built here, from strings that stay text.

export const $ = (selector) => document.querySelector(selector);

// h("p.note", {title: "…"}, "text", node, [more]) makes an element. Falsy children are left out.
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value !== undefined && value !== false) element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// banner shows content in one of the page's banners, or hides it if there is none.
export function banner(element, ...content) {
  element.hidden = !fill(element, content).hasChildNodes();
}

export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const pill = (tone, words) => h("span.pill", { "data-tone": tone }, words);

export function command(line) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(line);
    target.textContent = "Copied";
  };
  return h("div.command", h("code", line), h("button.quiet", { onclick: copy }, "Copy"));
}

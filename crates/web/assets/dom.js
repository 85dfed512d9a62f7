// Building elements. Strings only ever become text nodes, so nobody's words can become markup.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours are dropped
const COLOURS = /\u001b\[[0-9;?]*[A-Za-z]|\r(?=\n)/g;
/** What would hide or reorder the text around it. */
const UNSEEN = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
export function harmless(text) {
  return text.replace(COLOURS, "").replace(UNSEEN, "\ufffd");
}

/** @type {(child: Child) => Node[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(harmless(String(child)))] : [];
}

/** @type {(element: HTMLElement | SVGElement, attributes: Attributes) => void} */
function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    else if (value === false || value === null || value === undefined) continue;
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : harmless(String(value)));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes] Its class; or attributes, `on…` listeners and `--…` styles.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  dress(element, typeof attributes === "string" ? { class: attributes || null } : attributes);
  element.append(...nodesOf(children));
  return element;
}

/** @type {(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  dress(element, attributes);
  element.append(...nodesOf(children));
  return element;
}

/**
 * Replaces an element's content, and leaves in place what stays, with its focus.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function fill(parent, ...children) {
  const wanted = nodesOf(children);
  const staying = new Set(wanted);
  for (const node of [...parent.childNodes]) if (!staying.has(node)) node.remove();
  wanted.forEach((node, place) => {
    const there = parent.childNodes[place] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/**
 * Gives a function that fills `parent`, and builds a piece again only if its data has changed. So
 * what is typed, opened or focused in the others survives news.
 * @param {Element} parent
 * @returns {(draw: (piece: (data: unknown, build: () => Node) => Node) => Child) => void}
 */
export function steady(parent) {
  /** @type {Map<string, Node>} */
  let built = new Map();
  return (draw) => {
    const before = built;
    built = new Map();
    const content = draw((data, build) => {
      const key = JSON.stringify(data);
      const node = before.get(key) ?? build();
      built.set(key, node);
      return node;
    });
    fill(parent, content);
  };
}

/** @type {(label: Child, act: () => unknown, look?: string) => HTMLButtonElement} */
export function button(label, act, look = "") {
  return h("button", { type: "button", class: `button ${look}`, onclick: () => attempt(act) }, label);
}

/**
 * Buttons of which one is pressed.
 * @type {(name: string, labels: Record<string, string>, now: string, choose: (key: string) => unknown) => HTMLElement}
 */
export function segments(name, labels, now, choose) {
  const buttons = Object.entries(labels).map(([key, label]) => {
    const press = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === own));
      attempt(() => choose(key));
    };
    /** @type {HTMLElement} */
    const own = h("button", { type: "button", "aria-pressed": String(key === now), onclick: press }, label);
    return own;
  });
  return h("div", { class: "segments", role: "group", "aria-label": name }, buttons);
}

/** @type {(tone: string, label: Child) => HTMLElement} */
export function pill(tone, label) {
  return h("span", `pill ${tone}`, label);
}

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export function card(title, ...children) {
  return h("section", "card", h("h2", "label", title), children);
}

/** @type {(above: Child, title: Child, ...below: Child[]) => HTMLElement} */
export function heading(above, title, ...below) {
  return h("header", "heading", above && h("p", "above", above), h("h1", { tabindex: -1 }, title), below);
}

/** @type {(...parts: Child[]) => HTMLElement} */
export function facts(...parts) {
  return h(
    "span",
    "facts",
    parts.filter(Boolean).map((part) => h("span", {}, part)),
  );
}

export function eye() {
  const lid = svg("path", { d: "M1.5 12Q12 -1 22.5 12Q12 25 1.5 12Z" });
  return svg(
    "svg",
    { class: "eye", viewBox: "0 0 24 24", "aria-hidden": "true" },
    lid,
    svg("circle", { cx: 12, cy: 12, r: 3.3 }),
  );
}

/** @type {(title: string, ...hints: string[]) => HTMLElement} */
export function empty(title, ...hints) {
  return h(
    "div",
    "empty",
    eye(),
    h("h2", {}, title),
    hints.map((hint) => h("p", {}, prose(hint))),
  );
}

/**
 * Text whose `quoted` parts are set as code.
 * @type {(text: string) => Child}
 */
export function prose(text) {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, place) => (place % 2 ? h("code", part.length <= 28 ? "short" : "", part) : part));
}

export const toasts = h("div", { class: "toasts", role: "status" });

/** @type {(words: Child, tone?: string) => void} */
export function toast(words, tone = "") {
  const note = h("p", `toast ${tone}`, words);
  fill(toasts, note);
  setTimeout(() => note.remove(), tone ? 10_000 : 5_000);
}

/** @param {unknown} error */
export function complaint(error) {
  const words = error instanceof Error ? error.message : String(error);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Does what the person asked for, and tells them if it failed.
 * @param {() => unknown} act
 */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    toast(prose(complaint(error)), "bad");
  }
}

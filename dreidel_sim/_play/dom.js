// Making elements and sentences. Text only ever goes in as text, so a name or a note cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * @param {string} tag  with any classes, as `p.soft`
 * @param {Attributes} attributes  a function listens for the event of that name
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== false && value !== undefined) element.setAttribute(key, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * A button. It keeps the focus when the screen is drawn again with another of the same `id`.
 * @param {string} id  with any classes, as `throw.primary`
 * @param {Child | Child[]} label
 * @param {() => void} click
 * @param {Attributes & {key?: string}} attributes  `key` presses it from the keyboard
 */
export function button(id, label, click, { key, ...attributes } = {}) {
  const [name, ...classes] = id.split(".");
  const all = { type: "button", id: name, click, "aria-keyshortcuts": key, ...attributes };
  return h(["button", ...classes].join("."), all, label);
}

/** @param {number} amount */
export function figure(amount) {
  return amount.toLocaleString("en").replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function many(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A name to put in a sentence. A Hebrew one then runs right to left by itself.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * A row of dots, of which some are filled.
 * @param {number} filled
 * @param {number} total
 */
export function dots(filled, total) {
  const each = Array.from({ length: total }, (_, index) => h(index < filled ? "i.on" : "i"));
  return h("span.dots", { role: "img", "aria-label": `${filled} of ${total}` }, each);
}

/**
 * A figure on the table, over what it counts.
 * @param {string} label
 * @param {Child | Child[]} value
 * @param {string} kind  a class
 */
export function pile(label, value, kind = "") {
  return h(`div.pile.${kind}`, {}, h("dt", {}, label), h("dd", {}, value));
}

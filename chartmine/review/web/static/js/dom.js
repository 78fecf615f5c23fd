// Builds elements. A string child becomes a text node, so no text is ever parsed as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, ...children);
}

/** Replaces an element's children. Arrays are flattened, and what is false or missing is left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const kbd = (key) => h("kbd", { "aria-hidden": "true" }, key);

export const keyed = (label, key, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, "aria-keyshortcuts": key, ...attributes }, label, kbd(key));

export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

export const field = (label, control, hint) =>
  h("label", { class: "field" }, h("span", {}, label, hint && h("small", {}, ` ${hint}`)), control);

/** `choices` are pairs of a value and its label. */
export const select = (attributes, choices, chosen) =>
  h("select", attributes, choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** Each column is its heading, a function from a row to its cell, and optionally a class. */
export function table(columns, rows, empty = "Nothing yet.") {
  if (!rows.length) return h("p", { class: "quiet" }, empty);
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row)))))),
  );
}

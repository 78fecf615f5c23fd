// Moving through lists: between pages, which are in the address, and between rows.

import { h, kbd } from "./dom.js";

/** The present address with some of its query changed. An empty value is dropped. */
export function addressWith(changes) {
  const [path, query] = location.hash.split("?");
  const merged = Object.entries({ ...Object.fromEntries(new URLSearchParams(query)), ...changes });
  return `${path}?${new URLSearchParams(merged.filter(([, value]) => value))}`;
}

export const pageLink = (label, key, page) =>
  h("a", { class: "button", href: page && addressWith({ page }), "aria-disabled": String(!page), "aria-keyshortcuts": key }, label, kbd(key));

/** `j` and `k` go through the elements of the class `step`, and `[` and `]` follow the page links. */
export function steppingKeys(element) {
  function step(by) {
    const rows = [...element.querySelectorAll(".step")];
    const at = rows.findIndex((row) => row === document.activeElement);
    rows[Math.min(Math.max(at + by, 0), rows.length - 1)]?.focus();
  }
  const turn = (key) => element.querySelector(`a[href][aria-keyshortcuts="${key}"]`)?.click();
  return { j: () => step(1), k: () => step(-1), "[": () => turn("["), "]": () => turn("]") };
}

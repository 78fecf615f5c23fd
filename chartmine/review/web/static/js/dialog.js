// Modal dialogs. They stand over the right-hand panel, so that the figure stays in sight.

import { h, keyed, kbd, put } from "./dom.js";
import { isTyping, nameOf } from "./keys.js";

/**
 * `submit()` may throw: the dialog then stays open, with the message and all that was typed.
 * `keys` are single keys that work outside text fields. With `button` null, only a choice in `body` submits.
 */
export function ask({ title, body, submit, button = "Save", keys = {} }) {
  const problem = h("p", { class: "problem", role: "alert" });
  let busy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await submit(event.submitter?.value);
      dialog.close();
    } catch (error) {
      put(problem, h("strong", {}, "Not saved. "), error.message);
    }
    busy = false;
  }
  let freshKeys = false;
  function onkeydown(event) {
    // The key that opened the dialog may still be down.
    if (event.repeat && !freshKeys) return event.preventDefault();
    freshKeys = true;
    const name = nameOf(event);
    const newLine = event.shiftKey && event.target.matches("textarea");
    if (name === "Enter" && !newLine && !event.target.matches("button")) {
      event.preventDefault();
      // Left to the browser, Enter in a note would pick the first reason.
      if (!button) form.querySelector("button").focus();
      else if (!event.repeat) form.requestSubmit();
    } else if (!isTyping(event) && Object.hasOwn(keys, name)) {
      event.preventDefault();
      if (!event.repeat) keys[name]();
    }
  }
  const foot = [
    button && h("button", { class: "primary" }, button, kbd("Enter")),
    keyed("Cancel", "Esc", () => dialog.close()),
  ];
  const form = h("form", { onsubmit }, h("div", { class: "body" }, body), problem, h("footer", {}, foot));
  const dialog = h(
    "dialog",
    { class: "side", "aria-label": title, onkeydown, onclose: () => dialog.remove() },
    h("h2", {}, title),
    form,
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Opens one of the page's own dialogs, which `key` closes again. */
export function toggle(id, key) {
  const dialog = document.getElementById(id);
  dialog.onkeydown = (event) => {
    if (nameOf(event) === key && !event.repeat) dialog.close();
  };
  dialog.querySelector(".close").onclick = () => dialog.close();
  dialog.showModal();
}

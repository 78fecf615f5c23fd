// The keyboard: which key runs what, and the guard against deciding what was not seen.

/** A question must have been on screen this long. The second half of a double press comes sooner. */
const LOOK_MS = 350;
/** Presses closer than this are one held key, also where a remote desktop does not mark them as repeats. */
const BURST_MS = 150;

const REPEATING = new Set(["+", "=", "-", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]);

export const isTyping = ({ target }) =>
  target.matches("textarea, select, input:not([type=radio], [type=checkbox])");

/** Caps Lock changes nothing: a letter is upper case only with Shift. */
export function nameOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return null;
  // The digit row gives digits on every layout, also where it needs Shift to type them.
  if (/^Digit[1-9]$/.test(event.code) && !event.shiftKey) return event.code.at(-1);
  if (!/^[a-z]$/i.test(event.key)) return event.key;
  return event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
}

/** `bindings()` gives the keys of the page that is open. */
export function listen(bindings) {
  addEventListener("keydown", (event) => {
    // A held Enter would click a button, or send a form, again and again.
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
    if (event.defaultPrevented || event.target.closest("dialog") || document.querySelector("dialog[open]")) return;
    if (isTyping(event)) return void (event.key === "Escape" && event.target.blur());
    const name = nameOf(event);
    const keys = bindings();
    const scrolls = name?.startsWith("Arrow") && event.target.matches("[role=region]:focus-visible");
    if (scrolls || !Object.hasOwn(keys, name)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(name)) keys[name]();
  });
}

/** Shut while a request is out or a figure is loading, and for a moment after. */
export class Gate {
  #timer;
  #lastPress = -Infinity;

  /** `element` shows the state, as `aria-busy`. */
  constructor(element) {
    this.element = element;
    this.shut();
  }

  shut() {
    clearTimeout(this.#timer);
    this.element.setAttribute("aria-busy", "true");
  }

  open(delay = LOOK_MS) {
    this.shut();
    this.#timer = setTimeout(() => this.element.setAttribute("aria-busy", "false"), delay);
  }

  admits() {
    const pause = performance.now() - this.#lastPress;
    this.#lastPress = performance.now();
    return this.element.getAttribute("aria-busy") === "false" && pause > BURST_MS;
  }
}

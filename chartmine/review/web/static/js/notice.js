// The line that says what was just done, a hint that fades, and the banner that says what went wrong.

import { h, put } from "./dom.js";

const status = document.getElementById("status");
const banner = document.getElementById("alert");

export function say(text, tone = "") {
  put(status, text && h("span", { class: `said ${tone}` }, text));
}

export function hint(text) {
  put(document.getElementById("hint"), h("span", {}, text));
}

export function clearProblem() {
  put(banner);
}

export function showProblem(error, lead = "") {
  const gone = error.status === 401;
  put(
    banner,
    h("span", {}, lead && h("strong", {}, `${lead} `), error.message),
    h("button", { type: "button", onclick: gone ? () => location.reload() : clearProblem }, gone ? "Sign in" : "Dismiss"),
  );
}

// Who is reviewing: a name on loopback, and a token elsewhere.

import { get, post, session } from "./api.js";
import { field, h, put } from "./dom.js";

function askWho(main, { tokens, exam }) {
  const input = h("input", { required: true, type: tokens ? "password" : "text", autocomplete: tokens ? "current-password" : "username" });
  const problem = h("p", { class: "problem", role: "alert" });
  const hint = tokens ? "Your lead makes one with `chartmine review token add`." : `Your ${exam ? "answers" : "decisions"} are recorded under it. Use the same one each time.`;
  return new Promise((resolve) => {
    function onsubmit(event) {
      event.preventDefault();
      post("session", { [tokens ? "token" : "name"]: input.value }).then(resolve, (error) => put(problem, error.message));
    }
    const fields = [field(tokens ? "Your token" : "Your name", input), h("p", { class: "quiet" }, hint), problem];
    put(main, h("form", { class: "card signin", onsubmit }, h("h1", {}, exam ? `Exam ${exam}` : "Review questions"), fields, h("button", { class: "primary" }, "Start")));
    input.focus();
  });
}

export async function signIn(main) {
  const found = await get("session");
  Object.assign(session, found.reviewer ? found : await askWho(main, found));
}

export async function signOut() {
  await post("leave");
  location.replace("/");
}

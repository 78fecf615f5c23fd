// A reviewer's own decisions, newest first.

import { get, post } from "../api.js";
import { h, put, table, tag } from "../dom.js";
import { say, showProblem } from "../notice.js";
import { pageLink, steppingKeys } from "../paging.js";
import { reasonOf } from "../panel.js";
import { showProgress } from "../progress.js";
import { done, tone, when } from "../words.js";

export function history(_, query) {
  const page = Number(query.get("page") ?? 1);
  const element = h("div", { class: "page" });

  async function takeBack({ review_id }, { currentTarget: button, detail: clicks }) {
    // The list moves up, so the second half of a double click would take back another.
    if (clicks > 1) return;
    button.disabled = true;
    try {
      showProgress((await post("undo", { review_id, stay: true })).progress);
      say("Taken back.");
      await load();
    } catch (error) {
      button.disabled = false;
      showProblem(error, "Not taken back.");
    }
  }

  function subject({ item, made, verdict }) {
    const question = made ?? (["accept", "reject"].includes(verdict) && item.question);
    const { number, title, paper_id } = item.figure;
    const figure = `Figure ${number} of ${title || paper_id}`;
    const link = h("a", { href: `#/item/${encodeURIComponent(item.item_id)}`, class: "step" }, question ? question.question : figure);
    return [link, question && h("small", {}, `Key: ${question.answer} · ${figure}`)];
  }

  const columns = [
    ["Figure", ({ item }) => h("img", { src: `/${item.figure.image_path}`, alt: "", loading: "lazy" }), "thumb"],
    ["Question", subject, "wide"],
    ["Decision", (past) => [tag(done(past.verdict), tone(past.verdict)), [reasonOf(past), past.note].map((text) => text && h("small", {}, text))]],
    ["When", (past) => when(past.decided_at), "tight"],
    ["Undo", (past) => h("button", { type: "button", onclick: (event) => takeBack(past, event) }, "Take back"), "tight"],
  ];

  async function load() {
    const { rows, more } = await get("history", { page });
    const turn = [pageLink("Newer", "[", page > 1 && page - 1), pageLink("Older", "]", more && page + 1)];
    put(
      element,
      h("header", {}, h("h1", {}, "Your decisions"), h("p", { class: "quiet" }, "Open one to decide again. j and k move, Enter opens."), h("div", { class: "pager" }, turn)),
      h("div", { class: "card" }, table(columns, rows, "You have not decided anything yet.")),
    );
  }

  return { element, load, keys: steppingKeys(element) };
}

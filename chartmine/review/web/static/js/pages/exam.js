// Sitting an exam: the list of exams, and one exam a question at a time. Answers can be changed until it is handed in.

import { get, post } from "../api.js";
import { ask } from "../dialog.js";
import { h, kbd, keyed, put, table, tag } from "../dom.js";
import { Gate } from "../keys.js";
import { clearProblem, hint, showProblem } from "../notice.js";
import { wording } from "../question.js";
import { Viewer } from "../viewer.js";
import { capital, counted } from "../words.js";

class Sitting {
  items = [];
  index = 0;
  /** The field of an open question. */
  input = null;

  constructor(name) {
    this.name = name;
    this.viewer = new Viewer();
    this.heading = h("div", { class: "bar" });
    this.words = h("div", { class: "caption open", tabindex: 0, role: "region", "aria-label": "From the paper" });
    this.body = h("div", { class: "body", tabindex: 0, role: "region", "aria-label": "Question", "aria-live": "polite" });
    this.numbers = h("nav", { class: "numbers", "aria-label": "Questions" });
    const bar = h("div", { class: "bar" }, h("div", { class: "source" }, h("strong", {}, name)), this.viewer.buttons);
    const footer = h(
      "footer",
      { class: "actions" },
      keyed("Back", "[", () => this.leave(() => this.show(this.index - 1))),
      keyed("Next", "]", () => this.leave(() => this.show(this.index + 1))),
      keyed("Hand in", "h", () => this.leave(() => this.confirm())),
    );
    const stage = h("section", { class: "stage" }, bar, this.viewer.element, this.words);
    const panel = h("section", { class: "panel" }, this.heading, this.body, this.numbers, footer);
    this.element = h("div", { class: "screen exam" }, h("div", { class: "split" }, stage, panel));
    this.gate = new Gate(this.element);
    this.buttons = Object.fromEntries([...footer.children].map((button) => [button.ariaKeyShortcuts, () => button.click()]));
  }

  get item() {
    return this.items[this.index];
  }

  get keys() {
    if (!this.item || this.script.evaluation) return {};
    const digits = this.item.picks.slice(0, 9).map((pick, index) => [index + 1, () => this.answer(pick.response)]);
    return { ...this.viewer.keys, ...this.buttons, ...Object.fromEntries(digits) };
  }

  replyTo({ question_id }) {
    return this.script.replies[question_id] ?? { response: "", seconds: 0 };
  }

  get blanks() {
    return this.items.filter((item) => !this.replyTo(item).response);
  }

  /** What the field shows of the saved answer. */
  get written() {
    const { response } = this.replyTo(this.item);
    return this.item.picks.some((pick) => pick.response === response) ? "" : response;
  }

  async load() {
    Object.assign(this, await get(`exams/${encodeURIComponent(this.name)}`));
    if (this.script.evaluation) this.finish();
    else await this.show(Math.max(this.items.indexOf(this.blanks[0]), 0));
  }

  async show(wanted) {
    const index = Math.min(Math.max(wanted, 0), this.items.length - 1);
    const item = this.items[index];
    this.gate.shut();
    const reveal = await this.viewer.prepare(`api/exams/${this.name}/${item.question_id}`, "The question's figure");
    this.index = index;
    this.words.hidden = !item.caption && !item.context.length;
    put(this.words, h("p", {}, item.caption), item.context.map((text) => h("p", { class: "context" }, text)));
    reveal();
    put(this.heading, h("h2", {}, `Question ${index + 1} of ${this.items.length}`), tag(capital(item.format)), tag(counted(item.points, "point")));
    this.drawQuestion();
    this.drawNumbers();
    this.shownAt = performance.now();
    this.gate.open();
  }

  drawQuestion() {
    const { item } = this;
    const picks = item.picks.map(({ text, response }, index) => {
      const attributes = { type: "button", "aria-pressed": String(response === this.replyTo(item).response) };
      return h("button", { ...attributes, onclick: () => this.answer(response) }, index < 9 && kbd(String(index + 1)), text);
    });
    const onkeydown = (event) => {
      // The digit that answered the last question may still be down.
      if (event.repeat && !this.input.value) event.preventDefault();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.answer(this.input.value);
    };
    this.input = item.format === "open" && h("textarea", { rows: 3, "aria-label": "Your answer", onkeydown }, this.written);
    const help = this.input && h("p", { class: "quiet" }, "Give the shortest complete answer. Enter saves it, and Esc leaves the field.");
    put(this.body, wording(item), this.input, help, h("div", { class: "choices" }, picks));
    (this.input || this.body).focus({ focusVisible: false });
  }

  drawNumbers() {
    const button = (item, index) => {
      const state = this.replyTo(item).response ? "answered" : "unanswered";
      const attributes = { class: state, "aria-label": `${index + 1}, ${state}`, "aria-current": String(index === this.index) };
      return h("button", { type: "button", ...attributes, onclick: () => this.leave(() => this.show(index)) }, index + 1);
    };
    put(this.numbers, this.items.map(button));
    this.numbers.children[this.index].scrollIntoView({ block: "nearest" });
  }

  /** Resolves to whether the server took it. If not, the screen stays as it was. */
  async save(response) {
    const seconds = this.replyTo(this.item).seconds + Math.round(performance.now() - this.shownAt) / 1000;
    this.gate.shut();
    try {
      this.script = await post("exams/answer", { name: this.name, question_id: this.item.question_id, response, seconds });
      this.shownAt = performance.now();
      clearProblem();
      return true;
    } catch (error) {
      showProblem(error, "Not saved.");
      return false;
    } finally {
      this.gate.open(0);
    }
  }

  async answer(response) {
    if (!this.gate.admits()) return;
    if (!this.viewer.showing) return hint("The figure is not on screen.");
    if (!(await this.save(response))) return;
    const last = this.index === this.items.length - 1;
    await this.show(this.index + 1);
    if (last) hint("That was the last question. Check your answers, then hand in.");
  }

  /** What was typed is saved first. */
  async leave(then) {
    if (!this.item) return;
    const typed = this.input && this.input.value.trim() !== this.written;
    if (!typed || (await this.save(this.input.value))) await then();
  }

  confirm() {
    const { length } = this.blanks;
    const body = [
      h("p", {}, length ? `${counted(length, "question")} left blank will count as wrong.` : "Every question has an answer."),
      h("p", {}, "You cannot change your answers afterwards."),
    ];
    const submit = async () => {
      this.script = await post("exams/hand-in", { name: this.name });
      this.finish();
    };
    ask({ title: "Hand in the exam?", body, submit, button: "Hand in" });
  }

  finish() {
    const command = h("code", {}, `chartmine report ${this.script.evaluation}`);
    const answered = `You answered ${this.items.length - this.blanks.length} of ${counted(this.items.length, "question")}.`;
    put(this.element, h("div", { class: "empty" }, h("h1", {}, "Handed in"), h("p", {}, answered), h("p", { class: "quiet" }, command, " scores it.")));
    this.gate.open(0);
  }
}

function listing() {
  const element = h("div", { class: "page" });
  const columns = [
    ["Exam", ({ name }) => h("a", { href: `#/exams/${encodeURIComponent(name)}` }, name), "tight"],
    ["Answered", ({ answered, questions }) => `${answered} of ${questions}`],
    ["State", (one) => (one.handed_in ? tag("Handed in", "good") : tag(one.answered ? "Begun" : "Not begun"))],
  ];
  async function load() {
    const exams = table(columns, await get("exams"), "No exams. `chartmine exam` draws one.");
    put(element, h("header", {}, h("h1", {}, "Exams")), h("div", { class: "card" }, exams));
  }
  return { element, load, keys: {} };
}

export const exams = (name) => (name ? new Sitting(name) : listing());

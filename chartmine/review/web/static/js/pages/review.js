// The review screen. It serves the queue, the adjudication queue, and a return to one earlier item.

import { get, isBlind, post, session, setBlind } from "../api.js";
import { h, keyed, put, tag } from "../dom.js";
import { blankQuestion, editQuestion } from "../editor.js";
import { Gate } from "../keys.js";
import { clearProblem, hint, say, showProblem } from "../notice.js";
import { panelOf } from "../panel.js";
import { pickKind, pickReason } from "../pickers.js";
import { showProgress } from "../progress.js";
import { Stage, pictureOf } from "../stage.js";
import { capital, counted, done, tone } from "../words.js";

const GONE = 409;

class Screen {
  item = null;
  ownKeys = {};

  constructor({ adjudicate = false, revisit = null }) {
    Object.assign(this, { adjudicate, revisit });
    this.stage = new Stage(() => (isBlind() && !adjudicate ? "The reading is not shown in blind mode." : null));
    this.heading = h("div", { class: "bar" });
    this.body = h("div", { class: "body", tabindex: 0, role: "region", "aria-label": "Question", "aria-live": "polite" });
    this.blind = keyed("Blind", "b", () => this.toggleBlind(), { hidden: adjudicate || Boolean(revisit) });
    this.blind.setAttribute("aria-pressed", isBlind());
    this.actions = this.makeActions();
    const footer = h("footer", { class: "actions" }, this.actions.map(({ button }) => button));
    this.empty = h("div", { class: "empty", hidden: true });
    const panel = h("section", { class: "panel" }, this.heading, this.body, footer);
    this.split = h("div", { class: "split", hidden: true }, this.stage.element, panel);
    this.element = h("div", { class: "screen" }, this.split, this.empty);
    this.gate = new Gate(this.element);
  }

  makeActions() {
    const decide = (decision) => this.decide(decision);
    const edit = (verdict, title, question) => editQuestion(title, question, (draft) => decide({ verdict, draft }));
    const keyShown = ({ question, hidden }) => Boolean(question) && !hidden;
    const always = () => true;
    const actions = [
      ["a", "Accept", ({ hidden }) => !hidden, () => this.act(() => decide({ verdict: "accept" })), "accept"],
      ["r", "Reject", keyShown, () => pickReason("reject", decide, this.item.question), "reject"],
      ["e", "Edit", keyShown, () => edit("edit", "Edit the question", this.item.question), "edit"],
      ["s", "Skip", () => !this.revisit, () => this.act(() => this.skip())],
      ["u", "Undo", () => !this.revisit, () => this.act(() => this.undo())],
      ["w", "Write new", always, () => edit("write", "Write a new question", blankQuestion(this.item.figure))],
      ["k", "Kind", always, () => pickKind(this.item.figure, decide)],
      ["f", "Bad figure", always, () => pickReason("reject_figure", decide)],
      ["x", "Bad reading", always, () => pickReason("reject_reading", decide)],
    ];
    return actions.map(([key, label, offered, action, kind]) => {
      const run = this.guarded(() => {
        if (this.item ? offered(this.item) : key === "u") action();
        else if (this.item?.hidden) hint("Give your own answer first.");
      });
      return { key, offered, run, button: keyed(label, key, run, { class: kind }) };
    });
  }

  guarded(action) {
    return (...values) => {
      if (this.gate.admits()) action(...values);
    };
  }

  get keys() {
    const actions = Object.fromEntries(this.actions.map(({ key, run }) => [key, run]));
    const inQueue = { b: () => this.toggleBlind(), S: this.guarded(() => this.item && this.act(() => this.skipFigure())) };
    const others = this.revisit ? { Escape: () => (location.hash = "#/history") } : inQueue;
    return { ...this.stage.keys, ...this.ownKeys, ...actions, ...others };
  }

  get queue() {
    return { blind: isBlind(), adjudicate: this.adjudicate };
  }

  async load() {
    await this.show(await (this.revisit ? get(`items/${encodeURIComponent(this.revisit)}`) : post("next", this.queue)));
  }

  /** For what is done with one key. A dialog shows its own failures. */
  async act(request) {
    try {
      await request();
    } catch (error) {
      showProblem(error, "Not saved.");
      if (error.status === GONE) await this.load().catch(showProblem);
    }
  }

  /** The screen moves on only once the server has taken the request, so a failure leaves all as it was. */
  async send(path, body) {
    this.gate.shut();
    try {
      const turn = await post(path, { ...this.queue, ...body });
      clearProblem();
      return turn;
    } catch (error) {
      this.gate.open(0);
      throw error;
    }
  }

  async decide(decision) {
    const { item_id, question } = this.item;
    if (decision.verdict === "accept" && !this.stage.viewer.showing) throw new Error("The figure is not on screen.");
    const seconds = Math.round(performance.now() - this.shownAt) / 1000;
    const turn = await this.send("decide", { item_id, decision: { ...decision, seconds }, stay: Boolean(this.revisit) });
    const about = decision.draft?.question ?? (["accept", "reject"].includes(decision.verdict) && question?.question);
    say([h("strong", {}, done(decision.verdict)), about && ` ${about}`], tone(decision.verdict));
    if (this.revisit) location.hash = "#/history";
    else await this.show(turn);
  }

  async skip() {
    await this.show(await this.send("skip", { item_id: this.item.item_id }));
    say(h("strong", {}, "Skipped"));
  }

  /** Each is a skip of its own, so that the server needs no other kind. */
  async skipFigure() {
    const figureId = this.item.figure.figure_id;
    let [turn, skipped] = [{ item: this.item }, 0];
    try {
      for (; turn.item?.figure.figure_id === figureId; skipped++) turn = await this.send("skip", { item_id: turn.item.item_id });
    } finally {
      if (skipped) await this.show(turn);
    }
    say(h("strong", {}, `Skipped ${counted(skipped, "question")}`));
  }

  async undo() {
    const turn = await this.send("undo", {});
    await this.show(turn);
    if (turn.count) say(h("strong", {}, "Undone"));
    else hint("There is nothing to undo.");
  }

  async unskip() {
    const turn = await this.send("unskip", {});
    await this.show(turn);
    hint(turn.count ? `${counted(turn.count, "skipped question")} put back.` : "You have skipped none.");
  }

  async answer(response) {
    const { shownAt } = this;
    await this.show(await this.send("answer", { item_id: this.item.item_id, response }));
    this.shownAt = shownAt;
  }

  toggleBlind() {
    if (this.adjudicate) return;
    if (session.blind) return hint("This server keeps blind mode on for everyone.");
    setBlind(!isBlind());
    this.blind.setAttribute("aria-pressed", isBlind());
    hint(isBlind() ? "Blind mode starts with the next question: you answer, then see the key." : "Blind mode is off.");
    if (this.item?.hidden && !isBlind()) this.load().catch(showProblem);
  }

  async show({ item, progress, upcoming }) {
    this.gate.shut();
    showProgress(progress);
    const showFigure = item && (await this.stage.prepare(pictureOf(item.figure, item.question)));
    this.item = item;
    this.split.hidden = !item;
    this.empty.hidden = Boolean(item);
    if (item) {
      showFigure();
      this.showItem(item);
    } else this.showEnd(progress);
    this.shownAt = performance.now();
    this.gate.open();
    for (const figure of upcoming) this.stage.preload(figure);
  }

  showItem(item) {
    const { question } = item;
    const evidence = question?.evidence;
    this.stage.cite(evidence, evidence?.edges.length ? get(`items/${encodeURIComponent(item.item_id)}/arrows`) : []);
    if (question?.needs === "image_and_text") this.stage.showContext(true);
    const { content, keys } = panelOf(item, {
      answer: this.guarded((response) => this.act(() => this.answer(response))),
      decide: this.guarded((decision) => this.act(() => this.decide(decision))),
    });
    this.ownKeys = keys;
    put(
      this.heading,
      h("h2", {}, this.revisit ? "Decide again" : `${item.place} of ${item.of} on this figure`),
      question && tag(capital(question.format)),
      question?.needs === "image_and_text" && tag("Needs the text", "warn"),
      this.blind,
    );
    put(this.body, content).scrollTop = 0;
    this.body.querySelector("input")?.focus();
    for (const { button, offered } of this.actions) button.disabled = !offered(item);
  }

  showEnd({ mine, left }) {
    this.ownKeys = {};
    const others = left > 0 && " The rest is with other reviewers, waits for a second one, or was skipped by you.";
    const button = (label, request) => h("button", { type: "button", onclick: this.guarded(() => this.act(request)) }, label);
    put(
      this.empty,
      h("h1", {}, this.adjudicate ? "No disagreement is waiting" : "Nothing is left for you"),
      h("p", {}, `You have made ${counted(mine, "decision")}.`, !this.adjudicate && others),
      h(
        "div",
        { class: "row" },
        button("Look again", () => this.load()),
        button("Bring back what I skipped", () => this.unskip()),
        keyed("Undo", "u", this.keys.u),
      ),
    );
  }
}

export const review = () => new Screen({});
export const adjudicate = () => new Screen({ adjudicate: true });
export const revisit = (itemId) => new Screen({ revisit: itemId });

// The right side of the review screen, for each sort of item. Each gives its `content`, and its own `keys`.

import { session } from "./api.js";
import { h, kbd, keyed, tag } from "./dom.js";
import { UNDETERMINED, choicesOf, evidenceOf, optionsAndKey, originOf, wording } from "./question.js";
import { capital, done, spaced, tone } from "./words.js";

const byDigit = (actions) => Object.fromEntries(actions.slice(0, 9).map((action, index) => [index + 1, action]));

export const reasonOf = ({ verdict, reason }) => session.reasons[verdict]?.[reason] ?? spaced(reason);

const doubts = (item) => item.doubts.map((doubt) => h("p", { class: "doubt" }, session.doubts[doubt] ?? spaced(doubt)));

function kindPanel(item) {
  const { kind, chart_types: types } = item.figure;
  const key = [capital(kind ?? "no kind"), types.map(spaced).join(", ")].filter(Boolean).join(": ");
  const content = [
    wording({ question: "What kind of figure is this?" }),
    optionsAndKey({ answer: key }),
    h("p", { class: "quiet" }, "Accept to confirm it, or press ", kbd("k"), " to correct it."),
    doubts(item),
  ];
  return { content, keys: {} };
}

function answerField(answer) {
  const input = h("input", { "aria-label": "Your answer", placeholder: "Your answer", required: true, autocomplete: "off" });
  // The key that decided the last question may still be down.
  input.addEventListener("keydown", (event) => event.repeat && event.key.length === 1 && event.preventDefault());
  const onsubmit = (event) => {
    event.preventDefault();
    answer(input.value);
  };
  return h("form", { class: "row", onsubmit }, input, h("button", {}, "Answer", kbd("Enter")));
}

function blindPanel({ question }, answer) {
  const choices = [...new Set([...choicesOf(question), UNDETERMINED])];
  const actions = choices.map((choice) => () => answer(choice));
  const buttons = choices.map((choice, index) =>
    h("button", { type: "button", onclick: actions[index] }, index < 9 && kbd(String(index + 1)), choice),
  );
  const isOpen = question.format === "open";
  const content = [
    wording(question),
    isOpen && answerField(answer),
    h("div", { class: "choices" }, buttons),
    h("p", { class: "quiet" }, "Your answer is recorded, and then the key is shown.", isOpen && " Esc leaves the field."),
  ];
  return { content, keys: byDigit(actions) };
}

function response({ response: given, response_matches: matches }) {
  if (given == null) return null;
  const verdict = { true: tag("Matches the key", "good"), false: tag("Differs from the key", "bad") }[matches];
  return h("p", { class: "response" }, verdict, " You answered ", h("strong", {}, given));
}

function asDecision({ verdict, reason, made }) {
  if (!made) return { verdict, reason };
  const { question, answer, options, format, tolerance, needs, skill, category } = made;
  return { verdict, draft: { question, answer, options, format, tolerance, needs, skill, category } };
}

function voteCard(vote, agree, number) {
  return h(
    "article",
    {},
    h("h3", {}, vote.reviewer),
    h("p", {}, tag(done(vote.verdict), tone(vote.verdict))),
    vote.reason && h("p", {}, reasonOf(vote)),
    vote.note && h("blockquote", {}, vote.note),
    vote.made && [h("p", {}, vote.made.question), optionsAndKey(vote.made)],
    keyed("Agree", String(number), agree, { "aria-label": `Agree with ${vote.reviewer}` }),
  );
}

/** `answer(text)` gives a blind answer, and `decide(decision)` decides. */
export function panelOf(item, { answer, decide }) {
  const { question, votes } = item;
  if (!question) return kindPanel(item);
  if (item.hidden) return blindPanel(item, answer);
  const agree = votes.map((vote) => () => decide(asDecision(vote)));
  const content = [
    wording(question),
    optionsAndKey(question),
    response(item),
    votes.length > 0 && h("div", { class: "votes" }, votes.map((vote, index) => voteCard(vote, agree[index], index + 1))),
    doubts(item),
    evidenceOf(question),
    originOf(question),
  ];
  return { content, keys: byDigit(agree) };
}

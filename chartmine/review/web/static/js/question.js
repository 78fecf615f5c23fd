// A question as it is read: its wording, options, key, evidence, origin and checks.

import { h, table, tag } from "./dom.js";
import { MAX_NUMBERED, marksOf } from "./overlays.js";
import { capital, count, spaced, value } from "./words.js";

export const UNDETERMINED = "Cannot be determined";

/** What can be picked: nothing for an open question. */
export const choicesOf = ({ format, options }) => (format === "true_false" ? ["True", "False"] : (options ?? []));

export const wording = (question) => h("p", { class: "wording" }, question.question);

function range({ answer, tolerance }) {
  const key = Number(answer);
  return tolerance > 0 && Number.isFinite(key) && h("small", {}, ` ${value(key - tolerance)} to ${value(key + tolerance)}`);
}

export function optionsAndKey(question) {
  const { answer, tolerance } = question;
  const choices = choicesOf(question);
  const row = (text, isKey, ...more) =>
    h("li", { class: isKey ? "key" : "" }, h("span", { class: "text" }, text, more), isKey && h("b", {}, "Key"));
  return h(
    "ul",
    { class: "options", "aria-label": "Options and key" },
    choices.map((choice) => row(choice, choice === answer)),
    answer && !choices.includes(answer) && row(answer, true, tolerance > 0 && ` ± ${value(tolerance)}`, range(question)),
  );
}

export function evidenceOf({ evidence }) {
  if (!evidence) return null;
  const { operation, points, nodes, edges } = evidence;
  const marks = marksOf(evidence);
  const numbered = marks.length <= MAX_NUMBERED;
  const number = [["#", (mark) => numbered && marks.indexOf(mark) + 1, "index"]];
  const named = points.some((point) => point.series) ? [["Series", (point) => point.series]] : [];
  const values = [["At", ({ x }) => value(x), "number"], ["Value", ({ y }) => value(y), "number"]];
  const nameOf = (id) => nodes.find((node) => node.id === id)?.text ?? "…";
  const arrow = (edge) =>
    `${nameOf(edge.from)} ${edge.directed ? "→" : "–"} ${nameOf(edge.to)}${edge.label ? ` (${edge.label})` : ""}`;
  return h(
    "section",
    { class: "facts" },
    h("h3", {}, "Evidence ", h("span", {}, spaced(operation), !numbered && `, ${count(marks.length)} marks`)),
    points.length > 0 && table([...number, ...named, ...values], points),
    nodes.length > 0 && table([...number, ["Box", (node) => node.text ?? "No text"]], nodes),
    edges.length > 0 && nodes.length > 0 && table([["Arrow", arrow]], edges),
    !marks.length && !edges.length && h("p", { class: "quiet" }, "It rests on no single mark."),
  );
}

const OUTCOMES = { true: ["passed", "good"], false: ["failed", "bad"], null: ["n/a", ""] };

export function originOf(question) {
  const { origin, template, skill, category, checks } = question;
  const by = { computed: "Computed from what was read out of the figure", reviewer: "Written by a reviewer" }[origin];
  return h(
    "section",
    { class: "facts" },
    h("h3", {}, "Origin"),
    h("p", {}, by ?? `Written by ${origin}`),
    h("p", { class: "quiet" }, [template, skill, category].filter(Boolean).map(spaced).join(" · ")),
    h("p", { class: "quiet id" }, question.question_id),
    checks?.length > 0 && [
      h("h3", {}, "Checks"),
      checks.map(({ name, passed, detail }) =>
        h("p", { class: "check" }, tag(...OUTCOMES[passed]), h("span", {}, capital(name), detail && h("small", {}, detail))),
      ),
    ],
  );
}

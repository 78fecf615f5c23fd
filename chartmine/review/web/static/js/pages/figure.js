// One figure in the gallery: its questions, its reading as tables, and what went wrong.

import { get, isBlind } from "../api.js";
import { h, keyed, put, table, tag } from "../dom.js";
import { showProblem } from "../notice.js";
import { steppingKeys } from "../paging.js";
import { evidenceOf, optionsAndKey, originOf } from "../question.js";
import { Stage, pictureOf } from "../stage.js";
import { capital, counted, spaced, tone, value } from "../words.js";

const HIDDEN = "Keys and readings are not shown in blind mode.";

/** Its content is built when it is first opened, since a series can have thousands of points. */
function folded(summary, content, open = false) {
  const body = h("div");
  const ontoggle = () => body.firstChild || put(body, content());
  return h("details", { ontoggle, open }, h("summary", {}, summary), body);
}

function panelTables({ title, x, y, y2, series, complete }, index) {
  const points = (one) => {
    const [along, across] = one.lying ? [y, x] : [x, one.axis === "y2" ? y2 : y];
    const columns = [[along.label ?? "At", ([at]) => value(at)], [across.label ?? "Value", ([, size]) => value(size), "number"]];
    return () => table(columns, one.points);
  };
  return [
    h("h3", {}, `Panel ${index + 1} `, h("span", {}, title), !complete && tag("incomplete", "warn")),
    series.map((one) =>
      folded([one.name ?? "No name", h("small", {}, ` ${one.mark}, ${counted(one.points.length, "point")}`)], points(one), one.points.length <= 12),
    ),
  ];
}

function graphTables({ nodes, groups, edges }) {
  const names = new Map([...nodes, ...groups].map(({ id, text }) => [id, text || `(${id})`]));
  const columns = [["From", (edge) => names.get(edge.from)], ["To", (edge) => names.get(edge.to)], ["Label", (edge) => edge.label]];
  return [table(columns, edges, "No arrows."), folded(counted(nodes.length, "node"), () => table([["Text", (node) => node.text]], nodes))];
}

function readingOf({ subcaption, reading }, index) {
  return h(
    "section",
    { class: "facts" },
    h("p", {}, h("strong", {}, subcaption ?? `Graphic ${index + 1}`), " ", tag(reading?.status ?? "not read", tone(reading?.status))),
    reading?.detail && h("p", { class: "quiet" }, reading.detail),
    reading?.panels.map(panelTables),
    reading?.graph && graphTables(reading.graph),
  );
}

const troubleOf = ({ stage, cause, message }) =>
  h("section", { class: "facts" }, h("h3", {}, `${capital(cause)} `, h("span", {}, `at the stage ${stage}`)), h("p", {}, message));

export function figure(figureId, query) {
  let blind = true;
  const stage = new Stage(() => blind && HIDDEN);
  const tabs = h("div", { class: "bar" });
  const body = h("div", { class: "body", tabindex: 0, role: "region", "aria-label": "About this figure" });
  const element = h("div", { class: "split" }, stage.element, h("section", { class: "panel" }, tabs, body));
  const keys = { ...stage.keys, ...steppingKeys(element), Escape: () => window.history.back() };

  const data = h("div");
  const detailOf = (variant) => get(`figures/${encodeURIComponent(figureId)}`, { blind: isBlind(), ...(variant && { variant }) });
  let [shown, selected] = [null, null];

  /** A question on a twin brings the twin's picture and data with it. */
  async function turnTo(question, found) {
    selected = question;
    const variant = question.variant_id ?? null;
    if (variant !== shown) {
      const [show, { parts }] = await Promise.all([stage.prepare(pictureOf(found.figure, question)), variant ? detailOf(variant) : found]);
      if (selected !== question) return;
      shown = variant;
      show();
      put(data, parts.map(readingOf));
    }
    stage.cite(question.evidence, found.arrows[question.question_id] ?? []);
  }

  function entry(question, found) {
    const select = () => {
      details.open = true;
      turnTo(question, found).catch(showProblem);
    };
    const state = tag(spaced(question.review_state), tone(question.review_state));
    const summary = h("summary", { class: "step", onfocus: ({ target }) => target.matches(":focus-visible") && select() }, question.question, " ", state, question.variant_id && [" ", tag("altered", "warn")]);
    const ontoggle = () => details.open && select();
    const open = question.question_id === query.get("question");
    const details = h("details", { class: "asked", name: "question", ontoggle, open }, summary, optionsAndKey(question), evidenceOf(question), originOf(question));
    return details;
  }

  async function load() {
    const found = await detailOf(null);
    blind = found.blind;
    (await stage.prepare(pictureOf(found.figure)))();
    shown = null;
    put(data, found.parts.map(readingOf));
    const note = blind && h("p", { class: "doubt" }, HIDDEN);
    const views = [
      [`Questions (${found.questions.length})`, [note, found.questions.map((question) => entry(question, found))]],
      ["Data", [note, data]],
      [`Problems (${found.troubles.length})`, found.troubles.map(troubleOf)],
    ];
    const buttons = views.map(([label, content], index) => {
      keys[index + 1] = () => {
        for (const button of buttons) button.setAttribute("aria-pressed", button === buttons[index]);
        put(body, content);
      };
      return keyed(label, String(index + 1), keys[index + 1]);
    });
    put(tabs, h("div", { class: "tools" }, buttons));
    keys[found.questions.length ? 1 : found.troubles.length ? 3 : 2]();
    body.querySelector(".asked[open]")?.scrollIntoView({ block: "nearest" });
  }

  return { element, load, keys };
}

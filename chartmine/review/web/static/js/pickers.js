// The dialogs in which a reviewer picks a reason, or a figure's kind.

import { session } from "./api.js";
import { ask } from "./dialog.js";
import { field, h, kbd } from "./dom.js";
import { capital } from "./words.js";

const TITLES = {
  reject: ["Reject the question"],
  reject_figure: ["Reject the figure", "Every question on it is rejected, and so are its twins."],
  reject_reading: ["Reject the reading", "Every computed question on this figure is rejected, and so are its twins."],
};
const KINDS = {
  data_chart: "Data chart",
  flowchart: "Flowchart",
  visual_result: "Visual result: photos, samples",
  other: "Other: tables, text, logos",
};

const byDigit = (controls) => Object.fromEntries(controls.map((control, index) => [index + 1, () => control.click()]));

export function pickReason(verdict, decide, question) {
  const [title, warning] = TITLES[verdict];
  const note = h("input", { maxlength: 2000 });
  const buttons = Object.entries(session.reasons[verdict]).map(([reason, label], index) =>
    h("button", { value: reason, "aria-keyshortcuts": index + 1 }, kbd(String(index + 1)), label),
  );
  ask({
    title,
    body: [
      question ? h("p", {}, question.question, h("small", { class: "line" }, `Key: ${question.answer}`)) : h("p", {}, warning),
      h("div", { class: "choices" }, buttons),
      field(["Note ", kbd("n")], note, "optional; then Enter, and the reason"),
    ],
    button: null,
    keys: { ...byDigit(buttons), n: () => note.focus() },
    submit: (reason) => decide({ verdict, reason, note: note.value }),
  });
}

export function pickKind(figure, decide) {
  const types = session.chart_types.map((name) =>
    h("input", { type: "checkbox", value: name, checked: figure.chart_types.includes(name) }),
  );
  const typeList = h(
    "fieldset",
    { class: "types", disabled: figure.kind !== "data_chart" },
    h("legend", {}, "Chart types ", h("small", {}, "A letter goes to a type, and Space ticks it.")),
    types.map((box) => h("label", { class: "row" }, box, capital(box.value))),
  );
  const kinds = Object.keys(KINDS).map((name) => {
    const onchange = () => (typeList.disabled = name !== "data_chart");
    return h("input", { type: "radio", name: "kind", value: name, checked: name === figure.kind, required: true, onchange });
  });
  function seek(letter) {
    const alike = types.filter((box) => box.value.startsWith(letter));
    alike[(alike.indexOf(document.activeElement) + 1) % alike.length].focus();
  }
  const letters = Object.fromEntries(types.map(({ value: [letter] }) => [letter, () => seek(letter)]));
  const rows = kinds.map((input, index) => h("label", { class: "row" }, input, kbd(String(index + 1)), KINDS[input.value]));
  ask({
    title: "Correct the figure's kind",
    body: [
      h("fieldset", {}, h("legend", {}, "Kind ", h("small", {}, "Only the first two keep their questions.")), rows),
      typeList,
    ],
    keys: { ...letters, ...byDigit(kinds) },
    submit() {
      const kind = kinds.find((input) => input.checked).value;
      const ticked = types.filter((box) => box.checked && kind === "data_chart");
      return decide({ verdict: "correct", kind, chart_types: ticked.map((box) => box.value) });
    },
  });
}

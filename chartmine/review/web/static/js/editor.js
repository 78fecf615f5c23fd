// The form that edits a question or writes a new one.

import { session } from "./api.js";
import { ask } from "./dialog.js";
import { field, h, put, select } from "./dom.js";
import { UNDETERMINED } from "./question.js";
import { capital } from "./words.js";

const FORMATS = [["choice", "Multiple choice"], ["true_false", "True or false"], ["open", "Open"]];

const labelled = (names) => names.map((name) => [name, capital(name)]);
const radio = (checked, label) => h("input", { type: "radio", name: "key", checked, "aria-label": label });

// Each format has its own controls, and a function that reads its part of the draft from them.

function choiceFields({ options, answer }) {
  const list = h("fieldset", {}, h("legend", {}, "Options ", h("small", {}, "Mark the key. Empty ones are dropped.")));
  const rows = [];
  function add(text = "") {
    const number = rows.length + 1;
    const row = {
      key: radio(text !== "" && text === answer, `Option ${number} is the key`),
      text: h("input", { value: text, "aria-label": `Option ${number}`, oninput: () => row === rows.at(-1) && add() }),
    };
    rows.push(row);
    list.append(h("div", { class: "row" }, row.key, row.text));
  }
  for (const text of options.length ? [...options, ""] : ["", "", "", ""]) add(text);
  function read() {
    const key = rows.find((row) => row.key.checked)?.text.value.trim() || (answer === UNDETERMINED && answer);
    if (!key) throw new Error("Mark the option that is the key.");
    return { options: rows.map((row) => row.text.value.trim()).filter(Boolean), answer: key };
  }
  return { controls: list, read };
}

function truthFields({ answer }) {
  const keys = ["True", "False", UNDETERMINED].map((text) => [text, radio(text === answer, text)]);
  const rows = keys.map(([text, input]) => h("label", { class: "row" }, input, text));
  function read() {
    const key = keys.find(([, input]) => input.checked);
    if (!key) throw new Error("Mark the key.");
    return { options: [], answer: key[0] };
  }
  return { controls: h("fieldset", {}, h("legend", {}, "Key"), rows), read };
}

function openFields({ answer, tolerance }) {
  const key = h("input", { value: answer, required: true });
  const margin = h("input", { type: "number", min: 0, step: "any", value: tolerance });
  return {
    controls: h("div", { class: "pair" }, field("Key", key), field("Tolerance", margin, "±, for a number")),
    // No tolerance would mean "as it was", so one that was cleared becomes zero.
    read: () => ({ options: [], answer: key.value, tolerance: margin.value ? Number(margin.value) : tolerance && 0 }),
  };
}

export const blankQuestion = (figure) => ({
  format: "open",
  question: "",
  options: [],
  answer: "",
  tolerance: null,
  needs: "image",
  skill: "perception",
  category: figure.kind === "flowchart" ? "structure" : "information_extraction",
});

export function editQuestion(title, question, save) {
  const parts = { choice: choiceFields(question), true_false: truthFields(question), open: openFields(question) };
  const text = h("textarea", { rows: 5, required: true, autofocus: true }, question.question);
  const slot = h("div", {}, parts[question.format].controls);
  const format = select({ onchange: () => put(slot, parts[format.value].controls) }, FORMATS, question.format);
  const skill = select({}, labelled(["perception", "reasoning"]), question.skill);
  const category = select({}, labelled(session.categories), question.category);
  const needsText = h("input", { type: "checkbox", checked: question.needs === "image_and_text" });
  ask({
    title,
    body: [
      field("Question", text),
      field("Format", format),
      slot,
      h("div", { class: "pair" }, field("Skill", skill), field("Category", category)),
      h("label", { class: "row" }, needsText, "It needs the caption or context"),
    ],
    submit: () =>
      save({
        question: text.value,
        format: format.value,
        ...parts[format.value].read(),
        skill: skill.value,
        category: category.value,
        needs: needsText.checked ? "image_and_text" : "image",
      }),
  });
  text.setSelectionRange(text.value.length, text.value.length);
}

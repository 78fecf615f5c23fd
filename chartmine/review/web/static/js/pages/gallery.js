// Browsing and searching the lake: figures, questions, failures and abstentions.

import { get, post } from "../api.js";
import { h, put, select, table, tag } from "../dom.js";
import { showProblem } from "../notice.js";
import { addressWith, pageLink, steppingKeys } from "../paging.js";
import { capital, count, counted, spaced, tone, when } from "../words.js";

const figureLink = (row, ...content) => {
  const query = row.question_id ? `?question=${encodeURIComponent(row.question_id)}` : "";
  return h("a", { class: "step", href: `#/figure/${encodeURIComponent(row.figure_id)}${query}` }, content);
};
const where = ["Paper", (row) => (row.figure_id ? figureLink(row, `${row.paper_id}, figure ${row.number}`) : row.paper_id), "tight"];
const word = (name) => [capital(name), (row) => spaced(row[name]), "tight"];
const listed = (columns) => (rows) => h("div", { class: "card" }, table(columns, rows));

const tile = (row) =>
  figureLink(
    row,
    row.image_path ? h("img", { src: `/${row.image_path}`, alt: "", loading: "lazy" }) : h("span", { class: "blank" }, "No image"),
    h("strong", {}, `Fig. ${row.number} `, h("span", { class: "quiet" }, row.paper_id)),
    h("span", { class: "clamped" }, row.caption),
    h("span", { class: "tags" }, row.kind && tag(capital(row.kind)), row.reading === "read" && tag("Read", "good"), row.questions > 0 && tag(counted(row.questions, "question"))),
  );

const LISTS = {
  figures: (rows) => h("div", { class: "tiles" }, rows.map(tile)),
  questions: listed([
    ["Question", (row) => [figureLink(row, row.question), h("small", {}, row.paper_id)], "wide"],
    word("format"),
    ["Origin", (row) => [row.origin, h("small", {}, spaced(row.template))], "tight"],
    ["State", (row) => tag(spaced(row.review_state), tone(row.review_state)), "tight"],
  ]),
  failures: listed([where, word("stage"), word("cause"), ["Message", (row) => row.message, "wide"]]),
  abstentions: listed([where, word("stage"), word("reason"), ["Detail", (row) => row.detail, "wide"]]),
};

export function gallery(list, query) {
  const name = Object.hasOwn(LISTS, list) ? list : "figures";
  const go = (changes) => (location.hash = addressWith({ page: null, ...changes }));
  const search = h("input", { id: "search", type: "search", value: query.get("search"), placeholder: "Search  /", "aria-label": `Search ${name}` });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ search: search.value });
  };
  const tabs = Object.keys(LISTS).map((tab) => h("a", { href: `#/gallery/${tab}`, "aria-current": tab === name && "page" }, capital(tab)));
  const filters = h("div", { class: "row" });
  const results = h("div", {}, h("p", { class: "quiet" }, "Reading the lake…"));
  const head = h("header", {}, h("nav", { class: "tabs", "aria-label": "Lists" }, tabs), h("form", { role: "search", onsubmit }, search), filters);
  const element = h("div", { class: "page" }, head, results);

  function filter([column, counts]) {
    const choices = Object.entries(counts).map(([value, n]) => [value, `${spaced(value)} (${count(n)})`]);
    const attributes = { id: `filter-${column}`, "aria-label": capital(column), onchange: ({ target }) => go({ [column]: target.value }) };
    return select(attributes, [["", `${capital(column)}: all`], ...choices], query.get(column));
  }

  async function load() {
    const { rows, total, page, pages, facets, as_of } = await get(`gallery/${name}`, query);
    const refresh = () => post("gallery/refresh").then(load).catch(showProblem);
    const jump = () =>
      h("input", { type: "number", min: 1, max: pages, value: page, "aria-label": "Page", onchange: ({ target }) => target.reportValidity() && go({ page: target.value }) });
    const pager = () =>
      h("div", { class: "pager" }, "Page", jump(), `of ${count(pages)}`, pageLink("Previous", "[", page > 1 && page - 1), pageLink("Next", "]", page < pages && page + 1));
    put(filters, Object.entries(facets).map(filter));
    put(
      results,
      h("div", { class: "row summary" }, h("strong", {}, counted(total, name.slice(0, -1))), h("span", { class: "quiet" }, `as of ${when(as_of)}`), h("button", { type: "button", onclick: refresh }, "Refresh"), pager()),
      total ? LISTS[name](rows) : h("p", { class: "quiet" }, "Nothing matches."),
      pages > 1 && h("div", { class: "row summary" }, pager()),
    );
  }

  return { element, load, keys: { ...steppingKeys(element), "/": () => search.focus() } };
}

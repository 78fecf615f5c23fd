// How review is going.

import { get } from "../api.js";
import { h, put, table, tag } from "../dom.js";
import { reasonOf } from "../panel.js";
import { dailyBars, fraction, interval, meter } from "../plots.js";
import { capital, count, counted, percent, spaced, when } from "../words.js";

const card = (title, about, ...content) =>
  h("section", { class: "card" }, h("h2", {}, title), h("p", { class: "quiet" }, about), content);
const headline = (label, value, detail) => h("div", { class: "card" }, label, h("strong", {}, value), h("small", {}, detail));
const number = (heading, read) => [heading, (row) => (read(row) == null ? "–" : count(read(row))), "number"];
const rounded = (value, digits) => value && Number(value.toFixed(digits));
const share = (rate) => (rate.of ? [percent(rate.share), h("small", {}, fraction(rate))] : "–");

function headlines({ states, decisions, reviewers, agreement, baseline }) {
  const total = Object.values(states).reduce((sum, n) => sum + n, 0);
  const { reviewed = 0, spot_checked: sampled = 0, rejected = 0, replaced = 0, disputed = 0 } = states;
  const { agreed, alpha } = agreement;
  return h(
    "div",
    { class: "figures" },
    headline("Decisions", count(decisions), `by ${counted(reviewers.filter(({ voided }) => !voided).length, "reviewer")}`),
    headline("Reviewed", count(reviewed), `of ${counted(total, "question")}; ${count(sampled)} spot-checked`),
    headline("Rejected", count(rejected), `${count(replaced)} replaced, ${count(disputed)} disputed`),
    headline("Agreement (Krippendorff's α)", alpha?.toFixed(2) ?? "–", agreed.of ? `the same verdict on ${fraction(agreed)}` : "no question has two reviewers yet"),
    headline("Human baseline", percent(baseline.right.share), baseline.right.of ? `${fraction(baseline.right)} blind answers · ${interval(baseline.right)}` : "no blind answer counts yet"),
  );
}

const REVIEWERS = [
  ["Reviewer", ({ name, voided }) => [name, " ", voided && tag("voided", "bad")]],
  number("Decisions", (row) => row.decisions),
  number("Seconds each", (row) => rounded(row.median_seconds, 1)),
  number("Per hour", (row) => rounded(row.per_hour, 0)),
  ["Accepted", (row) => share(row.accepted), "number"],
  ["Checks caught", (row) => share(row.checks_caught), "number"],
  ["Right blind", (row) => share(row.baseline), "number"],
];
const SAMPLES = [
  ["Template", ({ template, accepted }) => [spaced(template), " ", accepted && tag("accepted", "good")]],
  number("Questions", (row) => row.questions),
  number("Sample", (row) => row.size),
  ["Error rate", (row) => meter(row.errors, 1)],
];
const REASONS = [["Reason", ([reason]) => reasonOf({ verdict: "reject", reason })], number("Questions", ([, n]) => n)];
const FORMATS = [["Format", ([format]) => capital(format)], ["Right", ([, rate]) => meter(rate)]];
const BATCHES = [
  ["Reviewer", (row) => row.reviewer],
  ["Where", (row) => (row.pulled ? "In a file" : "In the app")],
  number("Questions", (row) => row.tasks),
  ["Expires", (row) => when(row.expires_at), "tight"],
];

/** The worst come first. */
function acceptance(heading, rows) {
  const settled = rows.filter(({ accepted }) => accepted.of).sort((a, b) => a.accepted.share - b.accepted.share);
  const columns = [
    [heading, (row) => spaced(row.name)],
    ["Accepted", (row) => meter(row.accepted)],
    number("Edited", (row) => row.edited),
    number("Rejected", (row) => row.rejected),
    number("In all", (row) => row.questions),
  ];
  const waiting = rows.length - settled.length;
  return [table(columns, settled), waiting > 0 && h("small", {}, `${count(waiting)} more with nothing settled yet.`)];
}

export function dashboard() {
  const element = h("div", { class: "page" }, h("p", { class: "quiet" }, "Counting…"));
  async function load() {
    const found = await get("statistics");
    const people = [
      card("Throughput", "Decisions a day, in UTC.", dailyBars(found.days)),
      card("Reviewers", "Seconds are the median. A check is a key made wrong on purpose.", table(REVIEWERS, found.reviewers)),
      card("Reasons for rejecting", "", table(REASONS, Object.entries(found.reasons))),
      card("Blind answers", `Left out: those on rejected questions, and ${count(found.baseline.unjudged)} in other words than the key.`, table(FORMATS, Object.entries(found.baseline.by_format))),
      card("Batches that are out", "", table(BATCHES, found.batches, "None.")),
    ];
    const questions = [
      card("Spot checks", "A random sample of each template. Intervals are exact, at 95%.", table(SAMPLES, found.spot_checks.toSorted((a, b) => b.errors.of - a.errors.of), "No sample has been drawn.")),
      card("Acceptance by origin", "The doubtful are reviewed first, so this is no estimate for the rest.", acceptance("Origin", found.by_origin)),
      card("Acceptance by template", "The lowest first.", acceptance("Template", found.by_template)),
    ];
    put(element, headlines(found), h("div", { class: "cards" }, h("div", {}, people), h("div", {}, questions)));
  }
  return { element, load, keys: {} };
}

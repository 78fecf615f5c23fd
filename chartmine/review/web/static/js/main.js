// Signs in, then shows the page that the address names. A page is its `element`, `load()` and `keys`.

import { get, session } from "./api.js";
import { toggle } from "./dialog.js";
import { put } from "./dom.js";
import { listen } from "./keys.js";
import { clearProblem, say, showProblem } from "./notice.js";
import { dashboard } from "./pages/dashboard.js";
import { exams } from "./pages/exam.js";
import { figure } from "./pages/figure.js";
import { gallery } from "./pages/gallery.js";
import { history } from "./pages/history.js";
import { adjudicate, review, revisit } from "./pages/review.js";
import { showProgress } from "./progress.js";
import { signIn, signOut } from "./signin.js";
import { capital } from "./words.js";

const PAGES = { review, adjudicate, item: revisit, history, dashboard, gallery, figure, exams };
const SECTIONS = { item: "history", figure: "gallery" };

const main = document.querySelector("main");
const links = [...document.querySelectorAll("#top nav a")];
let page = null;

async function route() {
  const [path, query] = (session.exam ? `#/exams/${session.exam}` : location.hash).split("?");
  const [, asked, argument = ""] = path.split("/");
  const name = Object.hasOwn(PAGES, asked) ? asked : "review";
  const section = SECTIONS[name] ?? name;
  for (const link of links) link.setAttribute("aria-current", link.hash === `#/${section}` ? "page" : "false");
  document.title = `${capital(section)} · chartmine`;
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  clearProblem();
  if (section !== "history") say("");
  // A filter that was changed with the keyboard is built anew, and should keep the focus.
  const filter = document.activeElement.matches("select") && document.activeElement.id;
  try {
    page = PAGES[name](decodeURIComponent(argument), new URLSearchParams(query));
    put(main, page.element).focus();
    main.scrollTop = 0;
    await page.load();
    if (filter) document.getElementById(filter)?.focus();
  } catch (error) {
    showProblem(error);
  }
}

const everywhere = { "?": () => toggle("help", "?"), g: () => toggle("guidelines", "g") };
for (const link of links) everywhere[link.dataset.key] = () => link.hidden || link.click();

async function start() {
  await signIn(main);
  document.body.classList.add("signed-in");
  put(document.getElementById("who"), session.reviewer);
  document.querySelector('nav a[href="#/dashboard"]').hidden = !session.oversees;
  document.getElementById("open-help").onclick = everywhere["?"];
  document.getElementById("open-guidelines").onclick = everywhere.g;
  document.getElementById("sign-out").onclick = () => signOut().catch(showProblem);
  document.body.classList.toggle("exam-only", Boolean(session.exam));
  listen(() => ({ ...(!session.exam && everywhere), ...page?.keys }));
  addEventListener("hashchange", route);
  await route();
  if (!session.exam) showProgress(await get("progress"));
}

start().catch(showProblem);

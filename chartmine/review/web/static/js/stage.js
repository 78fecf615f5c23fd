// The left side of a screen: the figure, its switches, its caption and context.

import { get } from "./api.js";
import { h, keyed, put, tag } from "./dom.js";
import { hint, showProblem } from "./notice.js";
import { boundsOf, evidenceLayer, panelsOf, readingLayer } from "./overlays.js";
import { Viewer } from "./viewer.js";
import { capital, spaced } from "./words.js";

/** Of the viewer, for what is zoomed to. The rest is for axis labels and titles. */
const SHARE = 0.62;
const ALTERED = "This picture was altered on purpose. Judge by it alone: the words below describe the original.";

/** Without them the whole figure is shown, which loses nothing. */
const panelsOfFigure = (figureId) => get(`figures/${encodeURIComponent(figureId)}/panels`).catch(() => ({}));

/** The figure as a question on it shows it, which may be a twin. */
export const pictureOf = (figure, question) => ({
  ...figure,
  image_path: (question ?? figure).image_path,
  variant_id: question?.variant_id ?? null,
});

const same = (one, other) => one.figure_id === other?.figure_id && one.variant_id === other.variant_id;

export class Stage {
  #on = { evidence: true, reading: false, context: false, panel: localStorage.getItem("panel") === "true" };
  #figure = null;
  #evidence = null;
  #arrows = [];
  #shapes = null;
  #panels = { figureId: null, boxes: {} };

  /** `readingBarred()` gives the reason why the reading may not be shown now, if there is one. */
  constructor(readingBarred) {
    this.readingBarred = readingBarred;
    this.viewer = new Viewer();
    this.source = h("div", { class: "source" });
    this.text = h("div", { class: "caption", tabindex: 0, role: "region", "aria-label": "Caption and context" });
    const actions = {
      h: () => this.#flip("evidence"),
      d: () => this.toggleReading(),
      c: () => this.#flip("context"),
      p: () => this.#togglePanel(),
      z: () => this.#focus(),
    };
    this.switches = {
      evidence: keyed("Evidence", "h", actions.h),
      panel: keyed("Panel", "p", actions.p, { title: "Zoom to the panel that each question is about" }),
      reading: keyed("Reading", "d", actions.d),
      context: keyed("Context", "c", actions.c),
    };
    this.keys = { ...this.viewer.keys, ...actions };
    const tools = h("div", { class: "tools" }, Object.values(this.switches), this.viewer.buttons);
    this.element = h(
      "section",
      { class: "stage", "aria-label": "Figure" },
      h("div", { class: "bar" }, this.source, tools),
      this.viewer.element,
      this.text,
    );
  }

  /** Resolves to a function that shows the figure, so that it and its question change in the same frame. */
  async prepare(figure) {
    const image = this.viewer.prepare(figure.image_path, `Figure ${figure.number}`);
    const [showImage] = await Promise.all([image, this.#findPanels(figure)]);
    return () => {
      if (!same(figure, this.#figure) || this.readingBarred()) {
        this.#on.reading = false;
        this.#shapes = null;
        this.text.scrollTop = 0;
      }
      this.#figure = figure;
      showImage();
      const paper = figure.title || figure.paper_id;
      put(
        this.source,
        figure.variant_id && tag("Altered", "warn"),
        tag(capital(figure.kind ?? "no kind")),
        figure.chart_types.length > 0 && tag(figure.chart_types.map(spaced).join(", ")),
        h("span", { class: "paper", title: `${figure.paper_id}: ${paper}` }, paper),
      );
      this.#render();
    };
  }

  /** Loads a figure ahead of its turn. Asking for its panels makes the server fetch its arrows too. */
  preload({ figure_id: figureId, kind, image_path: path }) {
    new Image().src = `/${path}`;
    if (this.#on.panel || kind === "flowchart") panelsOfFigure(figureId);
  }

  /** `arrows` is a promise of the cited edges' shapes, which take the server longer to find. */
  async cite(evidence, arrows = []) {
    [this.#evidence, this.#arrows] = [evidence, []];
    this.#render();
    this.#followPanel();
    try {
      const shapes = await arrows;
      if (this.#evidence !== evidence) return;
      this.#arrows = shapes;
      this.#render();
    } catch (error) {
      showProblem(error, "The cited arrows are not drawn.");
    }
  }

  showContext(on) {
    this.#on.context = on;
    this.#render();
  }

  async toggleReading() {
    const figure = this.#figure;
    if (!figure) return;
    if (this.readingBarred()) return hint(this.readingBarred());
    try {
      const path = `figures/${encodeURIComponent(figure.figure_id)}/shapes`;
      const shapes = this.#shapes ?? (await get(path, figure.variant_id ? { variant: figure.variant_id } : {}));
      if (!same(figure, this.#figure) || this.readingBarred()) return;
      this.#shapes = shapes;
      if (shapes.length) this.#flip("reading");
      else hint("Nothing was read from this figure.");
    } catch (error) {
      showProblem(error);
    }
  }

  async #findPanels({ figure_id: figureId }) {
    if (!this.#on.panel || figureId === this.#panels.figureId) return;
    this.#panels = { figureId, boxes: await panelsOfFigure(figureId) };
  }

  async #togglePanel() {
    if (!this.#figure) return;
    this.#flip("panel");
    localStorage.setItem("panel", this.#on.panel);
    await this.#findPanels(this.#figure);
    this.viewer.fit();
    this.#followPanel();
  }

  #followPanel() {
    if (!this.#on.panel) return;
    const box = panelsOf(this.#evidence, this.#panels.boxes);
    if (box) this.viewer.focus(box, SHARE);
    else this.viewer.fit();
  }

  #focus() {
    const bounds = boundsOf(this.#evidence, this.#arrows);
    if (this.viewer.zoomed) this.viewer.fit();
    else if (bounds) this.viewer.focus(bounds, SHARE);
    else hint("No evidence is marked on the figure.");
  }

  #flip(name) {
    this.#on[name] = !this.#on[name];
    this.#render();
  }

  #render() {
    if (!this.#figure) return;
    const { evidence, reading, context } = this.#on;
    for (const [name, button] of Object.entries(this.switches)) button.setAttribute("aria-pressed", this.#on[name]);
    this.viewer.layer("reading", reading ? readingLayer(this.#shapes) : null);
    this.viewer.layer("evidence", evidence ? evidenceLayer(this.#evidence, this.#arrows) : null);
    const { number, caption, context: paragraphs, variant_id: twin } = this.#figure;
    this.text.classList.toggle("open", context);
    put(
      this.text,
      twin && h("p", { class: "doubt" }, ALTERED),
      h("p", {}, h("strong", {}, `Figure ${number}. `), caption),
      context && (paragraphs.length ? paragraphs : ["No paragraph cites this figure."]).map((text) => h("p", { class: "context" }, text)),
    );
  }
}

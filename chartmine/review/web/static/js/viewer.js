// A figure with zoom and pan, and layers drawn over it in the image's own pixels.

import { h, keyed, put, svg } from "./dom.js";

const MARGIN = 12;
const STEP = 1.4;
const MAX_ZOOM = 16;
const MAX_FOCUS = 3.5;
/** A small image is not blown up further than this to fill the screen. */
const MAX_FIT = 2;
const PAN = 80;

export class Viewer {
  #layers = {};
  #path = null;
  #size = null;
  /** `zoom` counts from the size that fits. `x` and `y` are the pixel of the image at the centre. */
  #view = { zoom: 1, x: 0, y: 0 };

  constructor() {
    this.drawing = svg("svg", { "aria-hidden": "true" });
    this.sheet = h("div", { class: "sheet" });
    this.element = h("div", { class: "viewer" }, this.sheet, this.drawing);
    this.buttons = [
      keyed("", "-", () => this.zoom(1 / STEP), { "aria-label": "Zoom out" }),
      keyed("", "+", () => this.zoom(STEP), { "aria-label": "Zoom in" }),
      keyed("Fit", "0", () => this.fit()),
    ];
    this.keys = {
      "+": () => this.zoom(STEP),
      "=": () => this.zoom(STEP),
      "-": () => this.zoom(1 / STEP),
      0: () => this.fit(),
      ArrowLeft: () => this.pan(-PAN, 0),
      ArrowRight: () => this.pan(PAN, 0),
      ArrowUp: () => this.pan(0, -PAN),
      ArrowDown: () => this.pan(0, PAN),
    };
    new ResizeObserver(() => this.#draw()).observe(this.element);
    this.#followPointer();
  }

  /** Resolves once the image is decoded, to a function that puts it on screen. The old one stays until then. */
  async prepare(path, description) {
    if (path && path === this.#path) return () => this.fit();
    const image = h("img", { src: path && `/${path}`, alt: description, draggable: "false" });
    const loaded = await image.decode().then(() => true, () => false);
    return () => {
      this.#path = loaded ? path : null;
      this.#size = loaded ? [image.naturalWidth, image.naturalHeight] : null;
      const why = path ? "The image did not load. Reload the page to try again." : "This figure has no image.";
      put(this.sheet, loaded ? image : h("p", { class: "quiet" }, why));
      this.fit();
    };
  }

  get showing() {
    return this.#size !== null;
  }

  /** `draw` takes a function from image pixels to the screen, and gives SVG elements. Null removes the layer. */
  layer(name, draw) {
    this.#layers[name] = draw;
    this.#draw();
  }

  fit() {
    const [width, height] = this.#size ?? [0, 0];
    this.#look(1, width / 2, height / 2);
  }

  get zoomed() {
    return this.#view.zoom > 1;
  }

  /** Zooms so that a box takes `share` of the room. */
  focus([left, top, right, bottom], share) {
    if (!this.#size) return;
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.min(clientWidth / (right - left + 1), clientHeight / (bottom - top + 1)) * share;
    this.#look(Math.min(scale / this.#fitted(), MAX_FOCUS), (left + right) / 2, (top + bottom) / 2);
  }

  /** What is `dx` and `dy` screen pixels from the centre stays where it is. */
  zoom(factor, dx = 0, dy = 0) {
    if (!this.#size) return;
    const { zoom, x, y } = this.#view;
    const next = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
    const shift = (1 / zoom - 1 / next) / this.#fitted();
    this.#look(next, x + dx * shift, y + dy * shift);
  }

  pan(dx, dy) {
    if (!this.#size) return;
    const { zoom, x, y } = this.#view;
    const scale = zoom * this.#fitted();
    this.#look(zoom, x + dx / scale, y + dy / scale);
  }

  #fitted() {
    const [width, height] = this.#size;
    const { clientWidth, clientHeight } = this.element;
    return Math.max(Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, MAX_FIT), 0.001);
  }

  #look(zoom, x, y) {
    this.#view = { zoom: Math.max(zoom, 1), x, y };
    this.#draw();
  }

  #draw() {
    if (!this.#size) return void put(this.drawing);
    const view = this.#view;
    const [width, height] = this.#size;
    const { clientWidth, clientHeight } = this.element;
    const scale = view.zoom * this.#fitted();
    const keptInSight = (centre, length, room) => {
      const reach = Math.min((room / 2 - MARGIN) / scale, length / 2);
      return Math.min(Math.max(centre, reach), length - reach);
    };
    view.x = keptInSight(view.x, width, clientWidth);
    view.y = keptInSight(view.y, height, clientHeight);
    const place = ([x, y]) => [clientWidth / 2 + (x - view.x) * scale, clientHeight / 2 + (y - view.y) * scale];
    const [left, top] = place([0, 0]);
    const pixels = { left, top, width: width * scale, height: height * scale };
    for (const [name, length] of Object.entries(pixels)) this.sheet.firstChild.style[name] = `${length}px`;
    this.element.classList.toggle("zoomed", view.zoom > 1);
    put(this.drawing, Object.entries(this.#layers).map(([name, draw]) => draw && svg("g", { class: name }, draw(place))));
  }

  #followPointer() {
    const { element } = this;
    const fromCentre = ({ clientX, clientY }) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return [clientX - left - width / 2, clientY - top - height / 2];
    };
    const onWheel = (event) => {
      event.preventDefault();
      // A pinch arrives as small wheel steps with Ctrl, and some browsers count a wheel in lines.
      const rate = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
      this.zoom(Math.exp(-event.deltaY * rate), ...fromCentre(event));
    };
    element.addEventListener("wheel", onWheel, { passive: false });
    element.addEventListener("dblclick", (event) => (this.#view.zoom > 1 ? this.fit() : this.zoom(2.5, ...fromCentre(event))));
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) this.pan(-event.movementX, -event.movementY);
    });
  }
}

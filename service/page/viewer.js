// The photo with marks drawn over it: zoomed to what matters, and open to taps, traces and pinches.

import { h, icon, put, svg } from "./dom.js";
import { distance, middleOf } from "./geometry.js";
import { curve } from "./marks.js";

// Lengths on the screen, in CSS pixels. A finger that strays less than the first has tapped.
const TAP_SLACK_PX = 12;
const TRACE_STEP_PX = 3;
// Zooming in further shows only blur.
const LEAST_PHOTO_PX_PER_PX = 0.1;

export class Viewer {
  /** Pixels of the photo in one pixel of the screen. */
  unit = 1;
  #scene = null;
  #view = 0;
  #middle = [0, 0];
  #fingers = new Map();
  #stroke = null;
  #pinched = false;
  #photo = svg("image", { preserveAspectRatio: "none" });
  #marks = svg("g");
  #wet = svg("g");
  #canvas = svg("svg", { role: "img", "aria-label": "The sheet" }, this.#photo, this.#marks, this.#wet);
  #zoom = h("div", { class: "zoom" });
  element = h("div", { class: "viewer" }, this.#canvas, this.#zoom);

  constructor() {
    new ResizeObserver(() => (this.#pinched ? this.#draw() : this.#fit())).observe(this.element);
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.onpointermove = (event) => this.#drag(event);
    this.#canvas.onpointerup = this.#canvas.onpointercancel = (event) => this.#lift(event);
    // Or the browser takes a quick trace for a fling, and swallows the next tap to stop it.
    const claim = (event) =>
      (this.#scene.onTrace || event.touches.length > 1) && event.cancelable && event.preventDefault();
    this.element.addEventListener("touchmove", claim, { passive: false });
  }

  /**
   * A scene has a `size`, `views` as [label, box] with the first shown first, `marks(unit)`, and maybe
   * a `photo`, `onTap(place)` and `onTrace(places)`. While its `key` stays the same, so does the zoom.
   */
  show(scene) {
    const same = scene.key === this.#scene?.key;
    if (scene.photo !== this.#scene?.photo) {
      // A new element, so that the last photo is never seen under this one's marks.
      const [width, height] = scene.size;
      const photo = svg("image", { href: scene.photo, width, height, preserveAspectRatio: "none" });
      this.#photo.replaceWith(photo);
      this.#photo = photo;
    }
    this.#scene = scene;
    this.element.classList.toggle("tracing", Boolean(scene.onTrace));
    this.element.classList.toggle("paper", !scene.photo);
    if (same) return this.#draw();
    this.#view = 0;
    this.#fit();
  }

  /** Where each dot's letter is drawn now, by its label. */
  get letters() {
    const tags = [...this.#marks.querySelectorAll("[data-label]")];
    return new Map(tags.map(({ dataset }) => [dataset.label, dataset.at.split(",").map(Number)]));
  }

  #fit() {
    const { clientWidth, clientHeight } = this.element;
    if (!this.#scene || !clientWidth || !clientHeight) return;
    const { views } = this.#scene;
    this.#pinched = false;
    const [, box] = views[this.#view] ?? views[0];
    this.unit = Math.max(box[2] / clientWidth, box[3] / clientHeight);
    // Slide the view so that it shows as little as it can of the void beside the photo.
    this.#middle = middleOf(box).map((value, axis) => {
      const [half, side] = [(this.unit * [clientWidth, clientHeight][axis]) / 2, this.#scene.size[axis]];
      if (!this.#scene.photo) return value;
      return 2 * half > side ? side / 2 : Math.min(Math.max(value, half), side - half);
    });
    const next = (this.#view + 1) % views.length;
    const turn = () => {
      this.#view = next;
      this.#fit();
    };
    const [label, nextBox] = views[next];
    const symbol = icon(nextBox[2] < box[2] ? "closer" : "further");
    put(
      this.#zoom,
      views.length > 1 && h("button", { "aria-label": label, title: label, onclick: turn }, symbol),
    );
    this.#draw();
  }

  #draw() {
    const [width, height] = [this.element.clientWidth * this.unit, this.element.clientHeight * this.unit];
    const [x, y] = this.#middle;
    this.#canvas.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
    put(this.#marks, this.#scene.marks(this.unit));
  }

  #inPhoto([x, y]) {
    const frame = this.#canvas.getBoundingClientRect();
    const offsets = [x - frame.left - frame.width / 2, y - frame.top - frame.height / 2];
    return offsets.map((offset, axis) => this.#middle[axis] + offset * this.unit);
  }

  #press(event) {
    const at = [event.clientX, event.clientY];
    this.#canvas.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, at);
    this.#stroke = this.#fingers.size === 1 ? [this.#inPhoto(at)] : null;
  }

  #drag(event) {
    if (!this.#fingers.has(event.pointerId)) return;
    const before = [...this.#fingers.values()];
    const at = [event.clientX, event.clientY];
    this.#fingers.set(event.pointerId, at);
    if (before.length === 2) return this.#pinch(before, [...this.#fingers.values()]);
    const place = this.#inPhoto(at);
    if (!this.#stroke || distance(place, this.#stroke.at(-1)) < TRACE_STEP_PX * this.unit) return;
    this.#stroke.push(place);
    if (this.#scene.onTrace) put(this.#wet, curve(this.#stroke, "trace"));
  }

  #pinch(before, after) {
    const between = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    const held = this.#inPhoto(between(before));
    const widest = (2 * Math.max(...this.#scene.size)) / this.element.clientWidth;
    const wanted = (this.unit * distance(...before)) / Math.max(1, distance(...after));
    this.unit = Math.min(Math.max(wanted, LEAST_PHOTO_PX_PER_PX), widest);
    this.#pinched = true;
    const drifted = this.#inPhoto(between(after));
    this.#middle = this.#middle.map((value, axis) => value + held[axis] - drifted[axis]);
    this.#draw();
  }

  #lift(event) {
    const stroke = event.type === "pointerup" && this.#stroke;
    this.#fingers.delete(event.pointerId);
    this.#stroke = null;
    put(this.#wet);
    if (!stroke) return;
    if (stroke.every((place) => distance(place, stroke[0]) < TAP_SLACK_PX * this.unit))
      this.#scene.onTap?.(stroke[0]);
    else this.#scene.onTrace?.(stroke);
  }
}

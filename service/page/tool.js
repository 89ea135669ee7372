// A tool takes over the match screen for one question or correction, about one photo.

import { button, row } from "./dom.js";
import { dotNear, evenly, placeOf } from "./geometry.js";

// A fingertip's reach on the screen, in CSS pixels.
export const FINGER_PX = 28;
// Well within what the service takes.
const MAX_TRACE_POINTS = 1000;

export class Tool {
  /** Labels of the dots to highlight. */
  picked = [];
  /** Curves that the view should make room for. */
  framed = [];
  busy = false;

  constructor(table, entry) {
    Object.assign(this, { table, entry });
  }

  get dots() {
    return this.entry.ruling.position?.dots ?? [];
  }

  marks() {
    return [];
  }

  buttons() {
    return row(button("Back to the game", () => this.table.use(null), { kind: "primary tall" }));
  }

  dotAt(place, reachPx = FINGER_PX) {
    return dotNear(this.dots, place, reachPx * this.table.viewer.unit);
  }

  /** A finger's trace, with each end drawn on to the dot that it was meant for. */
  tidied(trace) {
    const [first, last] = [trace[0], trace.at(-1)].map((tip) => this.dotAt(tip));
    const stride = Math.ceil(trace.length / MAX_TRACE_POINTS);
    const path = stride > 1 ? evenly(trace, 4 * stride * this.table.viewer.unit) : trace;
    return [first && placeOf(first), ...path, last && placeOf(last)].filter(Boolean);
  }

  /** Shows a waiting card while `work` runs, then the card that it returns, or its failure. */
  async consult(work) {
    if (this.busy) return;
    this.busy = true;
    this.card = { tone: "plain", symbol: "wait", title: "Looking", progress: null };
    this.table.render();
    this.card = await work().catch((error) => ({
      tone: "unsure",
      title: "That did not work",
      text: error.message,
    }));
    this.busy = false;
    this.table.render();
  }
}

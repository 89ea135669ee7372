// A tool takes over the match screen for one question or correction, about one photo.

import { button, row } from "./dom.js";
import { FINGER_PX, dotTapped, tidyTrace } from "./fingers.js";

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
    const { letters, unit } = this.table.viewer;
    return dotTapped(place, this.dots, letters, reachPx * unit);
  }

  tidied(trace) {
    const { letters, unit } = this.table.viewer;
    return tidyTrace(trace, { dots: this.dots, lines: this.table.linesOf(this.entry), letters }, unit);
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

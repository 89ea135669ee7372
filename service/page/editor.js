// The editor: the players put a reading right on its photo, and the verdict follows each edit.

import { choose } from "./dialogs.js";
import { Card, button, cornerButton, h, put, row } from "./dom.js";
import { FINGER_PX, partTapped } from "./fingers.js";
import { placeOf } from "./geometry.js";
import { curve, disc, dotTags, rings, viewsOf } from "./marks.js";
import { MatchPhoto, PileGame, SheetGame } from "./readings.js";
import { Viewer } from "./viewer.js";
import { editorCard } from "./words.js";

// On the screen, in CSS pixels: twice what a finger misses by. A rub is narrower, to spare the ink beside it.
const REACH_PX = 20;
const RUB_PX = 14;
const DOT_RADIUS_PX = 7;
// Well within what the service takes.
const MAX_TRACE_POINTS = 1000;

const MODES = {
  add: ["Add", "pencil", "Tap a missing dot. Trace a missing line."],
  remove: ["Remove", "bin", "Tap a dot or a line. Rub out other marks."],
  pick: ["Pick the game", "search", "Tap the game, or draw a ring round it."],
};

export const showMatchEditor = (root, signal, id) => showEditor(root, new MatchPhoto(id));

export const showSheetEditor = (root, signal, screen, id, number) =>
  showEditor(root, new SheetGame(screen, id, Number(number)));

export const showPileEditor = (root, signal, event, id, number) =>
  showEditor(root, new PileGame(event, id, Number(number)));

async function showEditor(root, subject) {
  await subject.load();
  new Editor(root, subject).render();
}

class Editor {
  #viewer = new Viewer();
  #card = new Card();
  #header = h("header");
  #dock = h("div", { class: "dock" });
  #mode;
  /** The edit that is on its way. */
  #pending = null;
  #failure = null;

  constructor(root, subject) {
    this.subject = subject;
    this.#mode = this.#dots.length ? "add" : "pick";
    root.className = "screen editor";
    put(root, this.#header, this.#card.element, this.#viewer.element, this.#dock);
  }

  get #dots() {
    return this.subject.ruling.position?.dots ?? [];
  }

  render() {
    const { subject } = this;
    const busy = Boolean(this.#pending);
    const verdict = editorCard(subject, (player) => subject.nameOf(player));
    // Once the rules have judged the drawing itself, accepting it would change nothing.
    const { verdict: said, edits } = subject.ruling;
    const isReaders = edits.every(({ action }) => ["pick", "take_back"].includes(action));
    const canAccept = this.#dots.length > 0 && (said === "unresolved" || (said === "illegal" && isReaders));
    put(
      this.#header,
      cornerButton("Undo", "undo", () => this.#await({}, () => subject.undo()), busy || !subject.canUndo),
      h("h2", {}, "Correct the reading"),
      cornerButton("More", "menu", () => this.#offerMore(), busy),
    );
    this.#card.show(
      busy
        ? { tone: "plain", symbol: "wait", title: "Looking", progress: null }
        : (this.#failure ?? verdict),
    );
    put(
      this.#dock,
      h("p", { class: "hint" }, MODES[this.#mode][2]),
      row(Object.keys(MODES).map((mode) => this.#modeButton(mode))),
      row(
        canAccept && button("Accept as shown", () => this.#edit("accept"), { kind: "answer", disabled: busy }),
        button("Done", () => location.replace(subject.back), { kind: "primary", disabled: busy }),
      ),
    );
    this.#viewer.show(this.#scene(verdict));
  }

  #modeButton(mode) {
    const onclick = () => {
      this.#mode = mode;
      this.#failure = null;
      this.render();
    };
    const element = button(MODES[mode][0], onclick, { symbol: MODES[mode][1], kind: "stacked" });
    element.setAttribute("aria-pressed", mode === this.#mode);
    return element;
  }

  #scene(verdict) {
    const { ruling, lines, photo, size } = this.subject;
    const findings = [...ruling.violations, ...ruling.doubts];
    const picks = ruling.edits.filter(({ action }) => action === "pick");
    const places = [...this.#dots.map(placeOf), ...lines.flat()];
    const views = viewsOf(size, places.length ? places : (picks.at(-1)?.places ?? []));
    // Letters would cover the faint ink that the players are looking for, so only dots that the card names get one.
    const words = verdict.text.split(/\W+/).slice(1);
    const named = this.#dots.filter(({ label }) => words.includes(label));
    return {
      photo,
      size,
      // The picture stays still under the finger until another game is picked.
      key: [this.#mode === "pick", picks.length].join(),
      views: this.#mode === "pick" ? views.reverse() : views,
      marks: (unit) => [
        lines.map((line) => curve(line, "read")),
        this.#pending?.places && curve(this.#pending.places, "trace"),
        this.#dots.map((dot) => disc(placeOf(dot), DOT_RADIUS_PX * unit, "read-dot")),
        dotTags(named, lines, unit, { findings }),
        rings(ruling.violations, "bad", unit),
        rings(ruling.doubts, "unsure", unit),
      ],
      onTap: (place) => this.#tap(place),
      onTrace: (trace) => this.#trace(trace),
    };
  }

  #tap(place) {
    if (this.#mode !== "remove") return this.#edit(this.#mode === "add" ? "add_dot" : "pick", [place]);
    const { letters, unit } = this.#viewer;
    const { dot, onLine } = partTapped(place, { dots: this.#dots, lines: this.subject.lines, letters }, unit);
    if (dot) return this.#edit("remove_dot", [placeOf(dot)]);
    return onLine ? this.#edit("remove_line", [onLine], FINGER_PX) : this.#edit("wipe", [place], RUB_PX);
  }

  #trace(trace) {
    const stride = Math.ceil(trace.length / MAX_TRACE_POINTS);
    const places = trace.filter((_, index) => index % stride === 0 || index === trace.length - 1);
    const action = { add: "add_line", remove: "wipe", pick: "pick" }[this.#mode];
    return this.#edit(action, places, action === "wipe" ? RUB_PX : REACH_PX);
  }

  #edit(action, places = [], reachPx = REACH_PX) {
    const edit = { action, places, reach_px: reachPx * this.#viewer.unit };
    return this.#await(edit, async () => {
      await this.subject.edit(edit);
      if (action === "pick") this.#mode = "add";
    });
  }

  async #await(edit, work) {
    if (this.#pending) return;
    [this.#pending, this.#failure] = [edit, null];
    this.render();
    try {
      await work();
    } catch (error) {
      this.#failure = { tone: "unsure", title: "That did not work", text: error.message };
      // Another phone may have changed it, or the edit arrived and its answer did not.
      await this.subject.load().catch(() => null);
    }
    this.#pending = null;
    this.render();
  }

  #offerMore() {
    const { subject } = this;
    const shortcuts = subject.shortcuts.map(({ run, ...choice }) => ({ ...choice, run: () => this.#await({}, run) }));
    return choose("Other ways to put it right", "If you both agree, your word counts. The record will show it.", [
      ...shortcuts,
      { label: "Enter the result by hand", detail: "A last resort", run: () => this.#offerResults() },
    ]);
  }

  #offerResults() {
    const { subject } = this;
    const enter = async (winner) => {
      await subject.edit({ action: "result", winner });
      location.replace(subject.back);
    };
    return choose(
      "Who won?",
      "The record will say that you entered this by hand.",
      ["first", "second"].map((player) => ({ label: `${subject.nameOf(player)} won`, run: () => enter(player) })),
    );
  }
}

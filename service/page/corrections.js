// The players' last word: answering a doubt, and overruling a reading.

import { attempt, choose } from "./dialogs.js";
import { button, row } from "./dom.js";
import { FINGER_PX, dotTapped } from "./fingers.js";
import { distance, placeOf } from "./geometry.js";
import { disc, placed, route } from "./marks.js";
import { Tool } from "./tool.js";
import { ANSWERS, counted } from "./words.js";

const MARK_RADIUS_PX = 9;
// The answer that would clear each foul, had it been misread. A missing dot needs a place as well.
const CLEARED_BY = {
  crossing: false,
  overlap: false,
  extra_dot: false,
  dot_on_old_line: false,
  loose_end: true,
};

function answerChoice(table, { question, x, y }, yes) {
  return {
    label: ANSWERS[question][yes ? 0 : 1],
    run: table.later("answers", { answers: [{ question, x, y, yes }] }),
  };
}

/** Yes and no to the first doubt, which is the one that the photo is zoomed to. */
export function doubtButtons(table) {
  const [doubt] = placed(table.last.ruling.doubts);
  if (!doubt?.question) return null;
  const choices = [true, false].map((yes) => answerChoice(table, doubt, yes));
  return row(choices.map(({ label, run }) => button(label, () => attempt(run), { kind: "answer" })));
}

export function offerCorrections(table) {
  const entry = table.last;
  const use = (Kind) => () => table.use(new Kind(table, table.last));
  const underWay = table.standing.slice(0, -1).some((earlier) => earlier.ruling.verdict === "start");
  const foul = placed(entry.ruling.violations).find(({ code, question }) => question && code in CLEARED_BY);
  return choose(
    "What is really on the paper?",
    "If you both agree, your word counts. The record will show it.",
    [
      foul && { ...answerChoice(table, foul, CLEARED_BY[foul.code]), detail: "In the red ring" },
      underWay && {
        label: "Trace the move",
        detail: "Show the referee what was drawn",
        run: use(TraceCorrection),
      },
      !underWay && {
        label: "Mark the starting dots",
        detail: "Tap each one on the photo",
        run: use(StartCorrection),
      },
      { label: "A dot was misread", detail: "Tap the place on the photo", run: use(DotCorrection) },
      underWay &&
        entry.ruling.verdict !== "no_change" && {
          label: "Nothing has changed",
          detail: "Any new marks are not part of the game",
          run: table.later("overrule"),
        },
    ],
  );
}

class Correction extends Tool {
  /** The reading is in dispute, so its rings and lines would only be in the way. */
  bare = true;

  submit(action, fields) {
    this.consult(() => this.table.change(action, fields));
  }

  confirmation(label, ready, onclick) {
    return row(
      button("Cancel", () => this.table.use(null), { kind: "tall" }),
      button(label, onclick, { kind: "primary tall", disabled: !ready || this.busy }),
    );
  }
}

class TraceCorrection extends Correction {
  card = {
    tone: "plain",
    symbol: "pencil",
    title: "Trace the move",
    text: "Follow it with a finger from dot to dot, then tap its new dot.",
  };
  earlier = [];
  move = null;

  get moves() {
    return [...this.earlier, this.move].filter(Boolean);
  }

  get traces() {
    return this.moves.map((move) => move.path);
  }

  /** Only dots from before this photo can be the end of its move. */
  get dots() {
    const before = this.table.standing
      .slice(0, -1)
      .findLast((entry) => ["start", "legal"].includes(entry.ruling.verdict));
    return super.dots.slice(0, before.ruling.position.dots.length);
  }

  onTrace(trace) {
    this.move = { path: this.tidied(trace), new_dot: null };
    this.table.render();
  }

  onTap(place) {
    if (this.move) this.move.new_dot = place;
    this.table.render();
  }

  marks(unit) {
    return this.moves.map(({ path, new_dot }) => [
      route(path, "trace"),
      new_dot && disc(new_dot, MARK_RADIUS_PX * unit, "marked"),
    ]);
  }

  buttons() {
    const restart = (earlier) => () => {
      Object.assign(this, { earlier, move: null });
      this.table.render();
    };
    return [
      row(
        button("Start over", restart([]), { disabled: !this.moves.length }),
        button("Another move", restart(this.moves), { disabled: !this.move }),
      ),
      this.confirmation("Accept", this.moves.length, () => this.submit("overrule", { moves: this.moves })),
    ];
  }
}

class StartCorrection extends Correction {
  wanted = this.table.match.starting_dots;
  card = {
    tone: "plain",
    symbol: "pencil",
    title: `Tap the ${counted(this.wanted, "dot")}`,
    text: "Tap a mark again to remove it.",
  };
  places = [];
  /** The reading may have missed a dot, far from the others. */
  wholePhoto = true;

  get dots() {
    return [];
  }

  onTap(tap) {
    const reach = (FINGER_PX / 2) * this.table.viewer.unit;
    const seen = dotTapped(tap, super.dots, new Map(), reach);
    const place = seen ? placeOf(seen) : tap;
    const others = this.places.filter((marked) => distance(marked, place) > reach);
    this.places = others.length < this.places.length ? others : [...others, place].slice(-this.wanted);
    this.table.render();
  }

  marks(unit) {
    return this.places.map((place) => disc(place, MARK_RADIUS_PX * unit, "marked"));
  }

  buttons() {
    return this.confirmation("Accept", this.places.length === this.wanted, () =>
      this.submit("overrule", { dots: this.places }),
    );
  }
}

class DotCorrection extends Correction {
  card = {
    tone: "plain",
    symbol: "pencil",
    title: "Tap the place",
    text: "Tap a dot that was missed, or a mark that was taken for a dot.",
  };
  answer = null;

  onTap(place) {
    const seen = this.dotAt(place, FINGER_PX / 2);
    const [x, y] = seen ? placeOf(seen) : place;
    this.answer = { question: "dot", x, y, yes: !seen };
    this.table.render();
  }

  marks(unit) {
    return this.answer && disc(placeOf(this.answer), 2 * MARK_RADIUS_PX * unit, "ring trace");
  }

  buttons() {
    const label = ANSWERS.dot[this.answer?.yes === false ? 1 : 0];
    return this.confirmation(label, this.answer, () => this.submit("answers", { answers: [this.answer] }));
  }
}

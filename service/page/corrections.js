// The players' word in one tap: answering a doubt, taking a move back, and confirming what a sheet holds.

import { attempt } from "./dialogs.js";
import { button, row } from "./dom.js";
import { placed } from "./marks.js";
import { ANSWERS, counted } from "./words.js";

// The answer that would clear each foul, had it been misread. A missing dot needs a place as well.
const CLEARED_BY = {
  crossing: false,
  overlap: false,
  extra_dot: false,
  dot_on_old_line: false,
  loose_end: true,
};

const answerTo = ({ question, x, y }, yes) => ({
  label: ANSWERS[question][yes ? 0 : 1],
  fields: { answers: [{ question, x, y, yes }] },
});

function changeButton(table, label, action, fields, kind = "answer") {
  const run = table.later(action, fields);
  return button(label, () => attempt(run), { kind });
}

export function openEditor(table) {
  location.hash = `#/match/${table.match.id}/edit`;
}

export function foulAnswer({ violations }) {
  const foul = placed(violations).find(({ code, question }) => question && code in CLEARED_BY);
  return foul && answerTo(foul, CLEARED_BY[foul.code]);
}

/** The take-back that would put the photo in order, or yes and no to the doubt that it is zoomed to. */
export function answerButtons(table) {
  const { doubts, take_back } = table.last.ruling;
  if (take_back) {
    const last = table.accepted.ruling.position.moves_played;
    const label = take_back === 1 ? `Take back move ${last}` : `Take back moves ${last - take_back + 1} and ${last}`;
    return row(changeButton(table, label, "edits", { edits: [{ action: "take_back" }] }));
  }
  const [doubt] = placed(doubts);
  if (!doubt?.question) return null;
  const answers = [true, false].map((yes) => answerTo(doubt, yes));
  return row(answers.map(({ label, fields }) => changeButton(table, label, "answers", fields)));
}

export function countButtons(table) {
  return row(
    changeButton(table, `Yes, ${counted(table.round.starting_dots, "dot")}`, "confirm"),
    button("No, correct it", () => openEditor(table)),
  );
}

export function starterButtons(table) {
  return [
    row(
      changeButton(table, "Not this round’s sheet", "undo", { misread: true }, "minor"),
      button("Correct the reading", () => openEditor(table), { kind: "minor" }),
    ),
    row(
      table.match.players.map((name, starter) =>
        changeButton(table, `${name} began`, "confirm", { starter }, `tall starter seat-${starter}`),
      ),
    ),
  ];
}

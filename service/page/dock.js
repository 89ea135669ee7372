// The buttons at the foot of the match screen: only those that make sense now.

import { doubtButtons, offerCorrections } from "./corrections.js";
import { attempt } from "./dialogs.js";
import { button, h, icon, row } from "./dom.js";
import { downloadRound, offerUnresolved } from "./menus.js";
import { AnyMoveQuestion, CurveQuestion, HintQuestion, JoinQuestion } from "./questions.js";

export function dockButtons(table, stop) {
  const { camera, round, last, match } = table;
  if (camera.status) return camera.buttons();
  if (table.tool) return table.tool.buttons();
  if (table.browsing) {
    return [
      stop.entry || !stop.round.outcome ? stepButtons(table, stop) : afterRoundButtons(table, stop.round),
      row(button("Back to now", () => table.browse(null), { kind: "primary tall" })),
    ];
  }
  if (round.outcome) {
    const next = () => attempt(() => table.change("rounds"));
    return [afterRoundButtons(table, round), row(button(`Start round ${round.number + 1}`, next, { kind: "primary tall" }))];
  }
  if (!last) return camera.buttons("Take photo");
  const correct = button("Correct the referee", () => offerCorrections(table));
  if (last.ruling.verdict === "unresolved") {
    return [doubtButtons(table), row(correct, button("Leave unresolved", () => offerUnresolved(table))), camera.buttons("Retake photo")];
  }
  const ask = (label, symbol, Kind) => button(label, () => table.use(new Kind(table, table.accepted)), { symbol, kind: "stacked" });
  const questions = table.accepted && [
    ask("Join two dots?", "join", JoinQuestion),
    ask("Try a curve", "pencil", CurveQuestion),
    ask("Any move left?", "search", AnyMoveQuestion),
    match.hints && ask("Hint", "hint", HintQuestion),
  ];
  if (last.ruling.verdict !== "illegal") return [row(questions), camera.buttons("Take photo")];
  return [questions && row(questions), row(correct), camera.buttons("Take photo")];
}

function stepButtons(table, stop) {
  const step = (label, symbol, offset) => {
    const next = table.stops[table.stops.indexOf(stop) + offset];
    return button(label, () => table.browse(next), { symbol, disabled: !next });
  };
  return row(step("Earlier", "back", -1), step("Later", "forward", 1));
}

function afterRoundButtons(table, round) {
  const accepted = round.timeline.find((entry) => entry.id === round.accepted);
  const href = `#/match/${table.match.id}/review/${round.number}`;
  return (
    accepted &&
    row(
      accepted.ruling.position.moves_played > 0 && h("a", { class: "button", href }, icon("hint"), "Review"),
      button("Download", () => downloadRound(table, round), { symbol: "download" }),
    )
  );
}

// The buttons at the foot of the match screen: only those that make sense now.

import { answerButtons, countButtons, openEditor, starterButtons } from "./corrections.js";
import { attempt } from "./dialogs.js";
import { button, h, icon, row } from "./dom.js";
import { startWatching } from "./live.js";
import { downloadRound, offerUnresolved } from "./menus.js";
import { AnyMoveQuestion, CurveQuestion, HintQuestion, JoinQuestion } from "./questions.js";
import { videoFor } from "./video.js";
import { isAsking } from "./words.js";

export function dockButtons(table, stop) {
  const { camera, round, last, match } = table;
  if (camera.status) return camera.buttons();
  const video = videoFor(table.path);
  if (video) return row(button("Stop the video here", video.stop, { kind: "quiet tall" }));
  if (table.watches)
    return h("p", { class: "hint" }, "You are watching. If this is your match, ask the organiser for it.");
  if (table.tool) return table.tool.buttons();
  if (table.browsing) {
    return [
      stop.entry || stop.reopening || !stop.round.outcome ? stepButtons(table, stop) : afterRoundButtons(table, stop.round),
      row(button("Back to now", () => table.browse(null), { kind: "primary tall" })),
    ];
  }
  const shutter = (label) => table.live?.buttons() ?? camera.buttons(label);
  const ask = (label, symbol, Kind) =>
    button(label, () => table.use(new Kind(table, table.accepted)), { symbol, kind: "stacked" });
  const anyMove = table.accepted && ask("Any move left?", "search", AnyMoveQuestion);
  if (round.outcome) {
    const next = () => attempt(() => table.change("rounds"));
    return [
      afterRoundButtons(table, round, anyMove),
      row(button(`Start round ${round.number + 1}`, next, { kind: table.live ? "primary" : "primary tall" })),
      table.live?.buttons(),
    ];
  }
  if (!last) {
    const watch = button("Watch the table", () => startWatching(table), { symbol: "film" });
    return [!table.live && row(watch), shutter("Take photo")];
  }
  if (isAsking(round, last, "starter")) return [starterButtons(table), table.live?.buttons()];
  if (isAsking(round, last, "dots")) return [countButtons(table), shutter("Take photo")];
  const correct = (style) => button("Correct the reading", () => openEditor(table), style);
  if (last.ruling.verdict === "unresolved" || last.ruling.take_back) {
    const others = row(
      correct({ kind: "minor" }),
      button("Leave unresolved", () => offerUnresolved(table), { kind: "minor" }),
    );
    return [answerButtons(table), others, shutter("Retake photo")];
  }
  const fouled = last.ruling.verdict === "illegal";
  const offers = row(
    table.accepted && [
      ask("Join two dots?", "join", JoinQuestion),
      ask("Try a curve", "pencil", CurveQuestion),
    ],
    fouled ? correct({ symbol: "flag", kind: "stacked" }) : anyMove,
    table.accepted && match.hints && ask("Hint", "hint", HintQuestion),
  );
  return [offers, shutter("Take photo")];
}

function stepButtons(table, stop) {
  const step = (label, symbol, offset) => {
    const next = table.stops[table.stops.indexOf(stop) + offset];
    return button(label, () => table.browse(next), { symbol, disabled: !next });
  };
  return row(step("Earlier", "back", -1), step("Later", "forward", 1));
}

function afterRoundButtons(table, round, question) {
  const accepted = round.timeline.find((entry) => entry.id === round.accepted);
  const href = `#/match/${table.match.id}/review/${round.number}`;
  return (
    accepted &&
    row(
      accepted.ruling.position.moves_played > 0 &&
        h("a", { class: "button stacked", href }, icon("hint"), "Review"),
      question,
      button("Download", () => downloadRound(table, round), { symbol: "download", kind: "stacked" }),
    )
  );
}

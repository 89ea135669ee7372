// What the viewer shows for one photo of a match.

import { placeOf } from "./geometry.js";
import { curve, dotTags, rings, viewsOf } from "./marks.js";
import { seatOf } from "./words.js";

/** The photo with its ruling drawn on it, and whatever the tool in use adds. */
export function photoScene(table, round, entry, tool) {
  const { position, moves, violations, doubts } = entry.ruling;
  const lines = table.linesOf(entry);
  const dots = tool?.dots ?? position?.dots ?? [];
  const framed = [...lines, ...(tool?.framed ?? [])];
  const places = [...(position?.dots ?? []).map(placeOf), ...framed.flat()];
  // One photo does not show who drew which of several moves.
  const kindOf = (move) => `new seat-${moves.length > 1 && !entry.ruling.in_order ? "unknown" : seatOf(round, move.player)}`;
  const lineKind = (index) => {
    const move = !tool && moves.find(({ number }) => number === Math.floor(index / 2) + 1);
    return move ? kindOf(move) : "old";
  };
  const dotKind = ({ label }) => {
    const move = !tool && moves.find((move) => move.new === label);
    return tool?.picked.includes(label) ? "picked" : move && kindOf(move);
  };
  const findings = tool ? [] : [...violations, ...doubts];
  const views = viewsOf(entry.photo_size, places, findings);
  return {
    key: [entry.id, framed.length, places.length, findings.length].join(),
    photo: `/api/${table.path}/photos/${entry.photo_id}`,
    size: entry.photo_size,
    views,
    marks: (unit) => [
      !doubts.length && lines.map((line, index) => curve(line, lineKind(index))),
      tool?.marks(unit),
      dotTags(dots, [...framed, ...(tool?.traces ?? [])], unit, { kindOf: dotKind, findings }),
      !tool && [rings(violations, "bad", unit), rings(doubts, "unsure", unit)],
    ],
  };
}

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
  // Each move is two lines, and the newest come last.
  const moveOf = (index) => !tool && moves[Math.floor((index - lines.length) / 2) + moves.length];
  const lineKind = (index) => (moveOf(index) ? `new seat-${seatOf(round, moveOf(index).player)}` : "old");
  const dotKind = ({ label }) => {
    const move = !tool && moves.find((move) => move.new === label);
    return tool?.picked.includes(label) ? "picked" : move && `new seat-${seatOf(round, move.player)}`;
  };
  const findings = tool ? [] : [...violations, ...doubts];
  const views = viewsOf(entry.photo_size, places, findings);
  return {
    key: [entry.id, framed.length, places.length, findings.length, tool?.wholePhoto].join(),
    photo: `/api/${table.path}/photos/${entry.photo_id}`,
    size: entry.photo_size,
    views: tool?.wholePhoto ? views.reverse() : views,
    marks: (unit) => [
      !tool?.bare && !doubts.length && lines.map((line, index) => curve(line, lineKind(index))),
      tool?.marks(unit),
      dotTags(dots, [...framed, ...(tool?.traces ?? [])], unit, { kindOf: dotKind, findings }),
      !tool && [rings(violations, "bad", unit), rings(doubts, "unsure", unit)],
    ],
  };
}

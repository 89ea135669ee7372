// The parts of the match screen that only show the state: the score, the degree record and the timeline.

import { h, icon } from "./dom.js";
import { counted, tookBack } from "./words.js";

const MAX_DEGREE = 3;

export function scoreboard(match) {
  const toMove = match.rounds.at(-1).to_move;
  return match.players.map((name, seat) =>
    h(
      "div",
      { class: `player seat-${seat} ${seat === toMove ? "to-move" : ""}` },
      h("span", { class: "who" }, h("bdi", {}, name), seat === toMove && h("small", {}, "to move")),
      h("b", { "aria-label": `score ${match.score[seat]}` }, String(match.score[seat])),
    ),
  );
}

/** Each dot with a pip for each of its lines. The dots are buttons too, for those who cannot hit the photo's. */
export function degreeRecord(dots, picked, onPick) {
  return dots.map((dot) =>
    h(
      "button",
      {
        class: `degree ${dot.degree >= MAX_DEGREE ? "full" : ""}`,
        "aria-label": `Dot ${dot.label}, ${counted(dot.degree, "line")}`,
        "aria-pressed": String(picked.includes(dot.label)),
        disabled: !onPick,
        onclick: () => onPick(dot),
      },
      dot.label,
      h(
        "span",
        {},
        Array.from({ length: Math.max(MAX_DEGREE, dot.degree) }, (_, n) =>
          h("i", { class: n < dot.degree && "used" }),
        ),
      ),
    ),
  );
}

/** Every place that the timeline can stop at: each ruling, and each round's end or empty beginning. */
export function stopsOf(match) {
  return match.rounds.flatMap((round) => {
    const reopened = (after) =>
      round.reopenings.filter((one) => one.after === after).map((reopening) => ({ round, reopening }));
    // Of a photo's edits only the last is a stop.
    const isStep = (entry) => entry.ruling.edits.length && round.timeline.some(({ corrects }) => corrects === entry.id);
    const shown = (entry) => (isStep(entry) ? [] : [{ round, entry }]);
    const stops = [...reopened(null), ...round.timeline.flatMap((entry) => [...shown(entry), ...reopened(entry.id)])];
    const hasPhoto = round.timeline.some((entry) => entry.fate === "stands");
    return round.outcome || !hasPhoto ? [...stops, { round, entry: null }] : stops;
  });
}

export function timeline(match, stops, shown, onPick) {
  return stops.map((stop, index) => {
    const [kind, label] = stop.entry ? entryChip(stop.entry) : roundChip(stop);
    const fate = stop.entry?.fate ?? "stands";
    const attributes = {
      class: `chip ${kind} ${fate}`,
      "aria-current": stop === shown && "step",
      "aria-label": fate !== "stands" && `${label}, ${fate.replace("_", " ")}`,
      onclick: () => onPick(stop),
    };
    return [
      match.rounds.length > 1 &&
        stop.round !== stops[index - 1]?.round &&
        h("span", { class: "caption" }, `Round ${stop.round.number}`),
      h("button", attributes, stop.entry?.corrects && icon("pencil"), label),
    ];
  });
}

function entryChip({ ruling }) {
  const chips = {
    start: ["plain", "Start"],
    legal: ["good", ruling.moves.map((move) => move.number).join("+")],
    no_change: ["plain", tookBack(ruling) ? "Back" : "Same"],
    illegal: ["bad", [...ruling.moves.map((move) => move.number), "Foul"].join("+")],
    unresolved: ["unsure", "Unclear"],
  };
  return chips[ruling.verdict];
}

function roundChip({ round: { outcome }, reopening }) {
  if (reopening) return ["unsure", "Reopened"];
  return (
    { won: ["win", "Won"], resigned: ["win", "Resigned"], unresolved: ["unsure", "Unresolved"] }[outcome] ?? [
      "plain",
      "New sheet",
    ]
  );
}

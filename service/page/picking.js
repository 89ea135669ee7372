// Picking one of the games on a sheet. `onPick` gets its number, counted from 1, or null for the whole sheet.

import { h, svg } from "./dom.js";
import { boxAround, distance, middleOf, placeOf } from "./geometry.js";
import { viewsOf } from "./marks.js";
import { enteredWinner, messagesOf } from "./words.js";

export const photoOf = (sheet) => ({ photo: `/api/sheets/${sheet.id}/photo`, size: sheet.photo_size });

export const isUnreadable = (sheet) => sheet.scan.doubts.some(({ code }) => code === "unreadable_file");

/** Opens the editor on a game, or without a `number` on one that the reader did not find. */
export function editorLink(screen, sheet, number, kind = "minor") {
  const href = `#/${screen}/${sheet.id}/${number ?? sheet.scan.games.length + 1}/edit`;
  const label = number ? "Correct the reading" : sheet.scan.games.length ? "Add a game that was missed" : "Pick the game yourself";
  return !isUnreadable(sheet) && h("a", { class: `button ${kind}`, href }, label);
}

export function gameChips({ scan: { games } }, picked, onPick) {
  const chip = (label, number) =>
    h(
      "button",
      { class: "chip plain", "aria-current": number === picked && "step", onclick: () => onPick(number) },
      label,
    );
  return games.length > 1 && [chip("All", null), games.map((_, index) => chip(`Game ${index + 1}`, index + 1))];
}

export function pickingCard(sheet) {
  const { games, doubts, split_guessed } = sheet.scan;
  if (!games.length) {
    const title = isUnreadable(sheet) ? "This page cannot be read" : "No game found";
    return { tone: "unsure", title, text: messagesOf(doubts) };
  }
  return {
    tone: "plain",
    symbol: "search",
    title: `${games.length} games found`,
    text: "Tap the one you want.",
    note: split_guessed && "Some lie so close together that they may be one game.",
  };
}

export function pickingScene(sheet, onPick) {
  // The players may have removed all of a game's dots.
  const boxes = sheet.scan.games.map(({ position: { dots } }) =>
    boxAround(dots.length ? dots.map(placeOf) : [[0, 0]], 0.15, 0.05 * Math.max(...sheet.photo_size)),
  );
  const onTap = (place) => {
    const gaps = boxes.map((box) => distance(middleOf(box), place));
    onPick(gaps.indexOf(Math.min(...gaps)) + 1);
  };
  return {
    ...photoOf(sheet),
    key: "all",
    views: viewsOf(sheet.photo_size, []),
    marks: (unit) => boxes.map((box, index) => numberedBox(box, index + 1, unit)),
    onTap: boxes.length ? onTap : null,
  };
}

/** The card of a game that is illegal, unresolved or decided by hand, and otherwise null. */
export function faultCard({ verdict, violations, doubts, ...game }) {
  const winner = enteredWinner(game);
  if (winner) return { tone: "win", title: `The ${winner} player won`, text: "The players entered this result by hand." };
  if (verdict === "illegal") return { tone: "bad", title: "A rule was broken", text: messagesOf(violations) };
  if (verdict === "unresolved") return { tone: "unsure", title: "Cannot tell", text: messagesOf(doubts) };
  return null;
}

function numberedBox([x, y, width, height], number, unit) {
  return svg(
    "g",
    { class: "dot picked" },
    svg("rect", { class: "ring trace", x, y, width, height, rx: 10 * unit }),
    svg(
      "g",
      { transform: `translate(${x} ${y}) scale(${1.5 * unit})` },
      svg("circle", { class: "tag", r: 11 }),
      svg("text", { y: 5 }, String(number)),
    ),
  );
}

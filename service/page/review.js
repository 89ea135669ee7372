// The review of a round: who was winning after each move, and what would have won instead.

import { get } from "./api.js";
import { Card, button, cornerLink, h, icon, put, revealCurrent, row } from "./dom.js";
import { boxAround, placeOf } from "./geometry.js";
import { curve, dotTags, route, viewsOf } from "./marks.js";
import { Viewer } from "./viewer.js";
import { curveWords, nameOf, seatOf } from "./words.js";

export async function showReview(root, signal, id, number) {
  const [card, viewer] = [new Card(), new Viewer()];
  const [legend, strip, dock] = [
    h("p", { class: "legend" }),
    h("nav", { class: "strip", "aria-label": "Moves" }),
    h("div", { class: "dock" }),
  ];
  const back = `#/match/${id}`;
  root.className = "screen";
  put(
    root,
    h("header", {}, cornerLink("Back", "back", back), h("h2", {}, `Review of round ${number}`)),
    card.element,
    viewer.element,
    legend,
    strip,
    dock,
  );
  card.show({ tone: "plain", symbol: "wait", title: "Thinking it through", progress: null });

  const [match, review] = await Promise.all([
    get(`matches/${id}`),
    get(`matches/${id}/rounds/${number}/review`, { signal }),
  ]);
  const { lines } = await get(`matches/${id}/entries/${review.entry}/lines`);
  const round = match.rounds[number - 1];
  const entry = round.timeline.find((one) => one.id === review.entry);
  const game = { match, round, review, lines, entry };

  function show(count) {
    const move = review.moves[count - 1];
    const step = (label, symbol, to) =>
      button(label, () => show(to), { symbol, disabled: to < 0 || to > review.moves.length });
    const chip = (one, index) =>
      h(
        "button",
        {
          class: `chip ${one?.threw_away_win ? "bad" : "plain"}`,
          "aria-current": index === count && "step",
          onclick: () => show(index),
        },
        one?.threw_away_win && icon("bad"),
        one ? String(one.number) : "Start",
      );
    card.show({ note: resignationNote(game), ...(move ? moveCard(game, move) : startCard(game)) });
    put(
      legend,
      match.players.map((name, seat) => h("bdi", { class: `key seat-${seat}` }, name)),
      move?.instead?.path && h("span", { class: "key better" }, "Winning move"),
    );
    put(strip, [null, ...review.moves].map(chip));
    put(
      dock,
      row(step("Earlier", "back", count - 1), step("Later", "forward", count + 1)),
      row(h("a", { class: "button primary tall", href: back }, "Back to the match")),
    );
    revealCurrent(strip);
    viewer.show(sceneAfter(game, count));
  }

  show(decidingMove(review));
}

/** The last slip, unless the game turned again after it, on a move that nobody can be blamed for. 0 for none. */
export function decidingMove({ moves, winning_at_start, winning }) {
  const outlooks = [winning_at_start, ...moves.map((move) => move.winning)];
  const slip = moves.findLastIndex((move) => move.threw_away_win) + 1;
  if (!winning || !outlooks[slip] || outlooks[slip] === winning) return slip;
  return outlooks.findLastIndex((outlook) => outlook && outlook !== winning) + 1;
}

function outlook({ match, round }, winning) {
  return winning
    ? `${nameOf(match, round, winning)} wins with best play.`
    : "Who wins is not known: the search ran out of time.";
}

function startCard(game) {
  const faultless =
    !resignationNote(game) && game.review.moves.every((move) => move.threw_away_win === false);
  const text =
    outlook(game, game.review.winning_at_start) +
    (faultless ? " Nobody threw away a win in this round." : "");
  return { tone: "plain", symbol: "hint", title: "At the start", text };
}

function resignationNote({ match, round, review }) {
  if (review.recorded_winner_was_winning !== false || round.outcome !== "resigned") return null;
  return `${nameOf(match, round, review.winning)} resigned, but could have won.`;
}

function moveCard(game, move) {
  const { match, round } = game;
  const name = nameOf(match, round, move.player);
  if (move.reconstructed) {
    const note = "No photo shows this move alone, so the order is a guess and nobody is blamed.";
    return {
      tone: "plain",
      symbol: "hint",
      title: `Move ${move.number}`,
      text: `Perhaps ${curveWords(move)}. Then ${outlook(game, move.winning)}`,
      note,
    };
  }
  const played = `${name} drew ${curveWords(move)}.`;
  if (!move.threw_away_win)
    return {
      tone: "plain",
      symbol: "hint",
      title: `Move ${move.number}`,
      text: `${played} ${outlook(game, move.winning)}`,
    };
  const better = move.instead ? ` A winning move was ${betterWords(move)}.` : "";
  return {
    tone: "bad",
    title: `Move ${move.number} let the win slip`,
    text: `${played}${better} Now ${outlook(game, move.winning)}`,
  };
}

/** A winning move between the same dots as the one played must say how it differs. */
export function betterWords({ from, to, instead }) {
  const sameDots = [from, to].sort().join() === [instead.from, instead.to].sort().join();
  const unexplained = instead.description === curveWords(instead);
  const words = sameDots ? `${instead.description}${unexplained ? " by another way" : ""}` : curveWords(instead);
  return instead.path ? `the dashed curve, ${words}` : words;
}

/** The game as it stood after `count` moves, drawn clean: the photo has later ink on it. */
function sceneAfter({ round, review, lines, entry }, count) {
  const { dots, starting_dots } = entry.ruling.position;
  const better = review.moves[count - 1]?.instead?.path;
  const drawn = lines.slice(0, 2 * count);
  const born = dots.slice(0, starting_dots + count).map((dot) => ({ ...dot, degree: 0 }));
  const everything = [
    ...dots.map(placeOf),
    ...lines.flat(),
    ...review.moves.flatMap((move) => move.instead?.path ?? []),
  ];
  // The winning move replaces the one played, and may well cross it.
  const latest = better ? "latest faded" : "latest";
  const kind = (index) => {
    const number = Math.floor(index / 2) + 1;
    const { player, reconstructed } = review.moves[number - 1];
    return `drawn seat-${reconstructed ? "unknown" : seatOf(round, player)} ${number === count ? latest : ""}`;
  };
  return {
    key: count,
    size: entry.photo_size,
    views: [
      viewsOf(entry.photo_size, everything)[0],
      better && ["Close-up", boxAround(better, 0.4, 1)],
    ].filter(Boolean),
    marks: (unit) => [
      drawn.map((line, index) => curve(line, kind(index))),
      better && route(better, "good"),
      dotTags(born, [...drawn, better ?? []], unit),
    ],
  };
}

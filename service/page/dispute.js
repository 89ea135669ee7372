// Settling a dispute from one photo, with no match: whose turn it is, and what may still be drawn.

import { get, post } from "./api.js";
import { Card, button, h, icon, put, revealCurrent, row } from "./dom.js";
import { placeOf } from "./geometry.js";
import { sheetHeader } from "./intake.js";
import { curve, dotTags, rings, viewsOf } from "./marks.js";
import { editorLink, faultCard, gameChips, isUnreadable, photoOf, pickingCard, pickingScene } from "./picking.js";
import { CurveQuestion, JoinQuestion, TurnQuestion } from "./questions.js";
import { Viewer } from "./viewer.js";

export async function showDispute(root, signal, id, number) {
  const sheet = await get(`sheets/${id}`);
  const { games } = sheet.scan;
  const lines = await Promise.all(games.map((_, index) => get(`sheets/${id}/games/${index + 1}/lines`)));
  const asked = games.length === 1 ? 1 : Number(number);
  if (!signal.aborted) new Dispute(root, sheet, lines).pick(games[asked - 1] ? asked : null);
}

/** Stands in for the match screen, so that its questions work here unchanged. */
class Dispute {
  tool = null;
  viewer = new Viewer();
  #number = null;
  #card = new Card();
  #games = h("nav", { class: "strip", "aria-label": "Games" });
  #dock = h("div", { class: "dock" });
  #lines;

  constructor(root, sheet, lines) {
    this.sheet = sheet;
    this.#lines = lines;
    root.className = "screen";
    put(root, sheetHeader("Settle a dispute"), this.#card.element, this.viewer.element, this.#games, this.#dock);
  }

  get game() {
    return this.sheet.scan.games[this.#number - 1];
  }

  pick(number) {
    this.#number = number;
    // In the address, so that a reload comes back to this game.
    history.replaceState(null, "", `#/dispute/${this.sheet.id}${number ? `/${number}` : ""}`);
    this.#open(this.game && !faultCard(this.game) && TurnQuestion);
  }

  ask(action, fields) {
    return post(`sheets/${this.sheet.id}/games/${this.#number}/${action}`, fields);
  }

  linesOf() {
    return this.#lines[this.#number - 1].lines;
  }

  render() {
    const { sheet, game, tool } = this;
    const onPick = (number) => this.pick(number);
    const ask = (label, symbol, Kind) => button(label, () => this.#open(Kind), { symbol, kind: "stacked" });
    const another = { class: `button ${tool ? "" : "primary tall"}`, href: "#/dispute" };
    this.#card.show(tool?.card ?? (game ? faultCard(game) : pickingCard(sheet)));
    put(this.#games, gameChips(sheet, this.#number, onPick));
    revealCurrent(this.#games);
    put(
      this.#dock,
      tool &&
        row(
          ask("Join two dots?", "join", JoinQuestion),
          ask("Try a curve", "pencil", CurveQuestion),
          ask("Any move left?", "search", TurnQuestion),
        ),
      row(editorLink("dispute", sheet, this.#number, ""), h("a", another, icon("camera"), "Another photo")),
    );
    this.viewer.element.hidden = isUnreadable(sheet);
    if (!isUnreadable(sheet)) this.viewer.show(game ? this.#scene() : pickingScene(sheet, onPick));
  }

  #open(Kind) {
    this.tool = Kind ? new Kind(this, { ruling: this.game }) : null;
    if (this.tool?.start) this.tool.start();
    else this.render();
  }

  #scene() {
    const { sheet, game, tool } = this;
    const [{ dots }, lines] = [game.position, this.linesOf()];
    const findings = [...game.violations, ...game.doubts];
    const framed = [...lines, ...(tool?.framed ?? [])];
    const kindOf = ({ label }) => tool?.picked.includes(label) && "picked";
    return {
      ...photoOf(sheet),
      key: [this.#number, framed.length].join(),
      views: viewsOf(sheet.photo_size, [...dots.map(placeOf), ...framed.flat()], findings),
      marks: (unit) => [
        tool && [lines.map((line) => curve(line, "old")), tool.marks(unit)],
        dotTags(dots, [...framed, ...(tool?.traces ?? [])], unit, { kindOf, findings }),
        rings(game.violations, "bad", unit),
        rings(game.doubts, "unsure", unit),
      ],
      onTap: tool && !tool.onTrace ? (place) => this.#tap(place) : null,
      onTrace: tool?.onTrace?.bind(tool),
    };
  }

  /** A tap on a dot begins the question whether two can be joined. */
  #tap(place) {
    const dot = this.tool.dotAt(place);
    if (dot && !this.tool.onPick) this.#open(JoinQuestion);
    if (dot) this.tool.onPick(dot);
  }
}

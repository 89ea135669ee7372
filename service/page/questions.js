// The questions that players may ask before they draw.

import { get } from "./api.js";
import { curve, rings, route, shade } from "./marks.js";
import { Tool } from "./tool.js";
import { counted, curveWords } from "./words.js";

const tightRing = (place, unit) => place && rings([{ x: place[0], y: place[1] }], "unsure", unit);

class RouteTool extends Tool {
  answer = null;

  marks(unit) {
    const { path, regions = [], walls = [], full_dots = [], tight, tight_at } = this.answer ?? {};
    const owners = [...new Set(regions.map((region) => region.dot))];
    return [
      regions.map((region) => shade(region, owners.indexOf(region.dot) % 2)),
      walls.map((wall) => curve(wall.path, "wall")),
      path?.length > 0 && route(path, tight ? "unsure" : "good"),
      rings(
        this.dots.filter(({ label }) => full_dots.includes(label)),
        "bad",
        unit,
      ),
      tightRing(tight_at, unit),
    ];
  }

  showAnswer(answer) {
    this.answer = answer;
    this.framed = answer?.path ? [answer.path] : [];
  }

  askRoute(fields, yes, no) {
    return this.consult(async () => {
      const answer = await this.table.ask("route", fields);
      this.showAnswer(answer);
      if (answer.possible === null) return { tone: "unsure", title: "Cannot tell", text: answer.message };
      return {
        tone: answer.possible ? "good" : "bad",
        title: answer.possible ? yes : no,
        text: answer.message,
      };
    });
  }
}

export class JoinQuestion extends RouteTool {
  card = {
    tone: "plain",
    symbol: "join",
    title: "Tap two dots",
    text: "See whether they can be joined. For a loop, tap one dot twice.",
  };

  onTap(place) {
    const dot = this.dotAt(place);
    if (dot) this.onPick(dot);
  }

  onPick({ label }) {
    if (this.busy) return;
    this.picked = this.picked.length === 1 ? [...this.picked, label] : [label];
    this.answer = null;
    const [from, to] = this.picked;
    if (to) {
      const what = from === to ? `Loop at ${from}` : `${from} to ${to}`;
      return this.askRoute({ from, to }, `${what}: yes`, `${what}: no`);
    }
    this.card = {
      tone: "plain",
      symbol: "join",
      title: `From ${from} to…?`,
      text: `Tap another dot, or ${from} again for a loop.`,
    };
    this.table.render();
  }
}

export class AnyMoveQuestion extends RouteTool {
  start() {
    this.askRoute({}, "There is a move", "No move is left");
  }
}

/** Whether any move is left, and whose it is, for a game that has no names and no scoreboard. */
export class TurnQuestion extends RouteTool {
  start() {
    this.consult(async () => {
      const { position, result } = this.entry.ruling;
      const answer = await this.table.ask("route", {});
      const mover = position.moves_played % 2 ? "second" : "first";
      const rules = this.table.sheet.misere ? ", misère" : "";
      const note = `${counted(position.starting_dots, "starting dot")}, ${counted(position.moves_played, "move")}${rules}.`;
      this.showAnswer(answer);
      if (!result.winner) {
        const title = `${mover === "first" ? "First" : "Second"} player’s turn`;
        return { tone: "good", title, text: answer.message, note };
      }
      const why = answer.message.replace(/^No move is left: (.)/, (_, first) => first.toUpperCase());
      const text = `${why} It is the ${mover} player’s turn, so the ${result.winner} player wins.`;
      return { tone: "win", title: "No move is left", text, note };
    });
  }
}

export class HintQuestion extends RouteTool {
  start() {
    this.consult(async () => {
      const { winning, move } = await get(`${this.table.path}/hint`);
      const name = this.table.match.players[winning];
      const card = { tone: "plain", symbol: "hint" };
      this.showAnswer(move);
      if (move)
        return {
          ...card,
          title: `Try ${curveWords(move)}`,
          text: `With this move ${name} wins, if every later move is right too.`,
        };
      if (winning === null || winning === this.table.round.to_move) {
        return {
          ...card,
          title: "Too hard to say",
          text: "The search ran out of time. Ask again in a few moves.",
        };
      }
      return { ...card, title: "No winning move", text: `${name} wins with best play, but may yet slip.` };
    });
  }
}

export class CurveQuestion extends Tool {
  card = {
    tone: "plain",
    symbol: "pencil",
    title: "Try a curve",
    text: "Trace it with a finger, from dot to dot. Two fingers zoom.",
  };
  path = null;
  check = null;

  get traces() {
    return this.path ? [this.path] : [];
  }

  marks(unit) {
    const tone = this.check ? this.card.tone : "trace";
    const { violations = [], tight_at } = this.check ?? {};
    return [this.path && route(this.path, tone), rings(violations, "bad", unit), tightRing(tight_at, unit)];
  }

  onTrace(trace) {
    if (this.busy) return;
    this.path = this.tidied(trace);
    this.check = null;
    this.consult(async () => {
      const check = (this.check = await this.table.ask("route-check", { points: this.path }));
      if (check.legal === null) return { tone: "unsure", title: "Cannot tell", text: check.message };
      return {
        tone: check.legal ? "good" : "bad",
        title: check.legal ? "That is allowed" : "That would be a foul",
        text: check.message,
      };
    });
  }
}

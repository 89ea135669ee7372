// The questions that players may ask before they draw.

import { get } from "./api.js";
import { curve, rings, route, shade } from "./marks.js";
import { Tool } from "./tool.js";
import { curveWords } from "./words.js";

class RouteTool extends Tool {
  answer = null;

  marks(unit) {
    const { path, regions = [], walls = [], tight, tight_at } = this.answer ?? {};
    const owners = [...new Set(regions.map((region) => region.dot))];
    return [
      regions.map((region) => shade(region, owners.indexOf(region.dot) % 2)),
      walls.map((wall) => curve(wall.path, "wall")),
      path?.length > 0 && route(path, tight ? "unsure" : "good"),
      tight_at && rings([{ x: tight_at[0], y: tight_at[1] }], "unsure", unit),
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
    return [this.path && route(this.path, tone), rings(this.check?.violations ?? [], "bad", unit)];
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

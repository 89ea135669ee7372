// What the editor can work on: the last photo of a match, or one game of a sheet.
// Each has a `ruling` with its `result` and `lines`, a `photo` with its `size`, and the address to go `back` to.

import { Failure, get, post } from "./api.js";
import { foulAnswer } from "./corrections.js";
import { photoOf } from "./picking.js";
import { nameOf } from "./words.js";

class Reading {
  /** Choices that settle the whole photo at once, as for a dialog. */
  get shortcuts() {
    return [];
  }

  async load() {
    await this.adopt(await get(this.path));
  }

  async change(action, fields) {
    await this.adopt(await post(`${this.changes}/${action}`, { revision: this.revision, ...fields }));
  }

  edit(edit) {
    return this.change("edits", { edits: [edit] });
  }

  undo() {
    return this.change("undo");
  }
}

export class MatchPhoto extends Reading {
  constructor(id) {
    super();
    this.path = this.changes = `matches/${id}`;
    this.back = `#/match/${id}`;
  }

  async adopt(match) {
    const round = match.rounds.at(-1);
    const standing = round.timeline.filter(({ fate }) => fate === "stands");
    const entry = standing.at(-1);
    if (!entry) throw new Failure("nothing_to_correct", "This round has no photo yet.");
    const { lines } = await get(`${this.path}/entries/${entry.id}/lines`);
    Object.assign(this, {
      match,
      round,
      lines,
      revision: match.revision,
      ruling: entry.ruling,
      result: entry.result,
      photo: `/api/${this.path}/photos/${entry.photo_id}`,
      size: entry.photo_size,
      canUndo: Boolean(entry.corrects),
      underWay: standing.slice(0, -1).some(({ ruling }) => ruling.verdict === "start"),
    });
  }

  nameOf(player) {
    return nameOf(this.match, this.round, player);
  }

  get shortcuts() {
    const { ruling, underWay } = this;
    const answer = !ruling.edits.length && foulAnswer(ruling);
    return [
      answer && { label: answer.label, detail: "In the red ring", run: () => this.change("answers", answer.fields) },
      underWay &&
        ruling.verdict !== "no_change" && {
          label: "Nothing has changed",
          detail: "Any new marks are not part of the game",
          run: () => this.change("overrule"),
        },
      underWay && {
        label: "Start from this photo",
        detail: "Read it as if there were no earlier ones",
        run: () => this.edit({ action: "pick" }),
      },
    ].filter(Boolean);
  }
}

const NOT_FOUND = { verdict: "unresolved", violations: [], doubts: [], edits: [], result: {} };

export class SheetGame extends Reading {
  /** The `number` after the sheet's last game stands for one that the reader did not find. */
  constructor(screen, id, number) {
    super();
    Object.assign(this, { screen, id, number, path: `sheets/${id}`, changes: `sheets/${id}/games/${number}` });
  }

  async adopt(sheet) {
    const game = sheet.scan.games[this.number - 1];
    const { lines } = game ? await get(`${this.changes}/lines`) : { lines: [] };
    const ruling = game ?? NOT_FOUND;
    Object.assign(this, photoOf(sheet), {
      lines,
      ruling,
      revision: sheet.revision,
      result: ruling.result,
      canUndo: ruling.edits.length > 0,
      back: `#/${this.screen}/${this.id}${game ? `/${this.number}` : ""}`,
    });
  }

  nameOf(player) {
    return `The ${player} player`;
  }
}

/** A sheet's game that was opened from the organiser's screen, and leads back there. */
export class PileGame extends SheetGame {
  constructor(event, id, number) {
    super("sheet", id, number);
    this.event = event;
  }

  async adopt(sheet) {
    await super.adopt(sheet);
    this.back = `/organiser#/pile/${this.event}`;
  }
}

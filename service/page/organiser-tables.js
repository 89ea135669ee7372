// The organiser's view of the room: the QR code, every table's drawing and score, and the standings.

import { get, post, remove } from "./api.js";
import { choose, tell } from "./dialogs.js";
import { h, put, row } from "./dom.js";
import { field, fillIn, nameInput } from "./forms.js";
import { KeyedList, showPicture } from "./keyed.js";

// Beyond these many tables the cards get smaller, so that a projector still shows them all.
const CROWDS = [8, 18];

export class TablesTab {
  #code = h("section", { class: "entry" });
  #link;
  #standings = h("section", { class: "standings" });
  #notes = h("div", { class: "notes", role: "status" });

  constructor(screen) {
    this.screen = screen;
    this.tables = new KeyedList(h("div"), (table) => table.match, () => tableCard(screen));
    this.element = h(
      "div",
      { class: "room" },
      h("aside", {}, this.#code, this.#standings),
      h("div", {}, this.#notes, this.tables.element),
    );
  }

  show({ tables, standings, shared_names }) {
    this.#showCode(this.screen.listing.link);
    this.#code.hidden = !this.screen.isLatest;
    put(this.#standings, h("h2", {}, "Standings"), standingsTable(standings));
    put(
      this.#notes,
      tables.length === 0 && h("p", {}, "No table has started a match in this event."),
      tables.filter((table) => table.state === "stuck").map(stuckNote),
      shared_names.map((name) =>
        h("p", {}, h("bdi", {}, name), " is at two tables. If they are two people, choose a table and change the name."),
      ),
    );
    this.tables.element.className = `tables crowd-${CROWDS.filter((count) => tables.length > count).length}`;
    this.tables.show(tables);
  }

  #showCode(link) {
    if (link === this.#link) return;
    this.#link = link;
    const code = h("img", { class: "code", src: link && `/api/class-code.svg?at=${Date.now()}`, alt: link });
    put(
      this.#code,
      link
        ? [h("h2", {}, "Scan to play"), code]
        : h("p", {}, "Phones cannot get in yet. Start the referee with “sprouts-scan serve --lan”."),
    );
  }
}

function standingsTable(standings) {
  if (!standings.length) return h("p", {}, "No game has both a winner and a name yet.");
  const cells = (tag, ...values) => h("tr", {}, values.map((value) => h(tag, {}, h("bdi", {}, String(value)))));
  return h(
    "table",
    {},
    h("thead", {}, cells("th", "#", "Player", "Won", "Lost")),
    h("tbody", {}, standings.map(({ rank, name, won, lost }) => cells("td", rank, name, won, lost))),
  );
}

const stuckNote = ({ number, players, message }) =>
  h(
    "p",
    { class: "stuck" },
    h("b", {}, `Table ${number} is stuck (`, h("bdi", {}, players[0]), " and ", h("bdi", {}, players[1]), "). "),
    message,
  );

function statusOf({ state, moves, winner, round }) {
  const over = winner === null ? "Unresolved" : "Over";
  const playing = moves ? `Move ${moves + 1}` : "Ready";
  return `${{ waiting: "No photo", foul: "A foul", stuck: "Stuck", over, playing }[state]} · round ${round}`;
}

function tableCard(screen) {
  let shown;
  const [title, drawing, score] = [h("span", { class: "title" }), h("img", { alt: "" }), h("span")];
  const onclick = () => offerHelp(screen, shown);
  const element = h("button", { onclick }, title, h("span", { class: "drawing" }, drawing), score);
  const update = (table) => {
    // Replacing the names under a pressed button would swallow the click.
    if (JSON.stringify(table) === JSON.stringify(shown)) return;
    const { match, revision, number, players, starter, state, moves } = (shown = table);
    const player = (name, seat) =>
      h(
        "span",
        { class: `side ${seat === starter ? "first" : "second"} ${seat === table.to_move ? "to-move" : ""}` },
        h("bdi", {}, name),
        seat === table.winner && h("i", {}, "won"),
        h("b", {}, String(table.score[seat])),
      );
    element.className = `table ${state}`;
    put(title, h("b", {}, `Table ${number}`), h("small", {}, statusOf(table)));
    put(score, players.map(player));
    showPicture(drawing, moves !== null && `/api/matches/${match}/drawing?revision=${revision}`);
  };
  return { element, update };
}

function offerHelp(screen, table) {
  const path = `matches/${table.match}`;
  const erase = { label: "Delete it", kind: "danger", run: () => remove(path).then(() => screen.refresh()) };
  return choose(`Table ${table.number}`, table.message, [
    {
      label: "Open the match",
      detail: "To look at its photos, correct the referee or undo",
      run: () => location.assign(`/#/match/${table.match}`),
    },
    { label: "Give it to a phone", detail: "When theirs has died or forgotten it", run: () => giveBack(path) },
    { label: "Change the names", run: () => rename(screen, table) },
    {
      label: "Delete the match",
      kind: "danger",
      run: () => choose("Delete this match?", "It and its photos will be gone for good.", [erase]),
    },
  ]);
}

async function giveBack(path) {
  const { link } = await get(`${path}/invitation`);
  if (!link) return tell("Phones cannot get in yet", "Start the referee with “sprouts-scan serve --lan” first.");
  const code = h("img", { class: "code", src: `/api/${path}/invitation.svg?at=${Date.now()}`, alt: link });
  const shutOut = {
    label: "Shut out its phones",
    detail: "And show a new code",
    run: () => remove(`${path}/phones`).then(() => giveBack(path)),
  };
  const text = h("p", {}, "Whoever scans it can change the match, so keep it off the projector.");
  return choose("Scan this with the table’s phone", [text, code], [shutOut], "Done");
}

function rename(screen, { match, number, players }) {
  const names = players.map((name) => nameInput(name, { required: true }));
  const run = async () => {
    await post(`matches/${match}/players`, { players: names.map((input) => input.value) });
    await screen.refresh();
  };
  const fields = row(field("First player", names[0]), field("Second player", names[1]));
  return fillIn(`Table ${number}`, fields, [{ label: "Save", run }]);
}

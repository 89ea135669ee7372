// The pile: the scanner's files, read page by page, and a row for each game in which to type its names.

import { post, remove, request } from "./api.js";
import { attempt, choose } from "./dialogs.js";
import { button, h, put } from "./dom.js";
import { field, nameInput, tickBox } from "./forms.js";
import { KeyedList, showPicture } from "./keyed.js";
import { counted } from "./words.js";

// A hundred megabytes over slow Wi-Fi.
const UPLOAD_PATIENCE_MS = 900_000;

export class PileTab {
  #misere = h("input", { type: "checkbox" });
  #sending = h("p", { role: "status" });
  #names = h("datalist", { id: "known-names" });
  #summary = h("h2");

  constructor(screen) {
    this.screen = screen;
    const files = h("input", { type: "file", multiple: true, hidden: true, accept: ".pdf,.tif,.tiff,.heic,image/*" });
    files.onchange = () => this.#send([...files.files]).finally(() => (files.value = ""));
    this.piles = new KeyedList(h("div", { class: "files" }), (pile) => pile.id, () => pileLine(screen));
    this.games = new KeyedList(
      h("div", { class: "games" }),
      ({ sheet, game }) => `${sheet} ${game}`,
      (game) => gameRow(screen, game),
    );
    this.element = h(
      "div",
      { class: "pile" },
      h(
        "div",
        { class: "adding" },
        button("Add scanned sheets", () => files.click(), { symbol: "gallery", kind: "primary" }),
        tickBox("Misère", "The last move loses", this.#misere),
        h("p", {}, "The scanner’s PDF or TIFF, or photos. Rules pages and blank backs are passed over."),
        files,
      ),
      this.#sending,
      this.piles.element,
      this.#summary,
      this.games.element,
      this.#names,
    );
    // A file that is dropped beside its target would open in place of this page.
    const options = { signal: screen.signal };
    addEventListener("dragover", (event) => event.preventDefault(), options);
    const ondrop = (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#send([...event.dataTransfer.files]);
    };
    addEventListener("drop", ondrop, options);
  }

  show({ piles, tables }) {
    const games = piles.flatMap((pile) => pile.games.map((game) => ({ ...game, pile })));
    const doubtful = games.filter((game) => game.needs_a_look);
    const nameless = games.filter((game) => game.winner && game.players.includes(""));
    this.piles.show(piles);
    this.games.show([...doubtful, ...games.filter((game) => !game.needs_a_look)]);
    this.#summary.textContent = games.length
      ? `${counted(games.filter((one) => one.game).length, "game")}: ${doubtful.length} to look at, ${nameless.length} won but without names`
      : "";
    const known = [...new Set([...tables, ...games].flatMap((one) => one.players))].filter(Boolean).sort();
    if (known.join() !== [...this.#names.options].map((one) => one.value).join())
      put(this.#names, known.map((value) => h("option", { value })));
  }

  async #send(files) {
    for (const file of files) {
      const body = new FormData();
      body.append("misere", this.#misere.checked);
      body.append("photo", file);
      const onProgress = (share) => put(this.#sending, `Sending ${file.name}: ${Math.round(100 * share)}%`);
      await attempt(() =>
        request("POST", `${this.screen.path}/piles`, { body, onProgress, timeoutMs: UPLOAD_PATIENCE_MS }).finally(
          () => put(this.#sending),
        ),
      );
      await this.screen.refresh().catch(() => null);
    }
  }
}

function progressOf({ page_count, pages_read, reading, failure, blank_pages, rules_pages }) {
  if (reading && pages_read < page_count) return `Reading page ${pages_read + 1} of ${page_count}`;
  if (pages_read < page_count)
    return `Stopped before page ${pages_read + 1} of ${page_count}. ${failure ?? "Add the same file again to go on."}`;
  const passed = (pages, what) => pages.length > 0 && `Passed over as ${what}: page ${pages.join(", ")}.`;
  return [`${counted(page_count, "page")} read.`, passed(rules_pages, "rules"), passed(blank_pages, "blank")]
    .filter(Boolean)
    .join(" ");
}

function pileLine(screen) {
  let shown;
  const [name, status, bar] = [h("b"), h("small"), h("progress", { "aria-label": "Pages read" })];
  const erase = () => remove(`piles/${shown.id}`).then(() => screen.refresh());
  const offer = () =>
    choose(`Delete ${shown.name}?`, "Its games, their names and their photos will be gone for good.", [
      { label: "Delete it", kind: "danger", run: erase },
    ]);
  const element = h("div", {}, h("span", {}, name, status), bar, button("Delete", offer, { kind: "quiet minor" }));
  const update = (pile) => {
    shown = pile;
    [name.textContent, status.textContent] = [pile.name, progressOf(pile)];
    Object.assign(bar, { max: pile.page_count, value: pile.pages_read, hidden: !pile.reading });
  };
  return { element, update };
}

function outcomeOf({ game, verdict, moves, winner }) {
  if (winner) return `The ${winner} player won${moves ? ` in ${counted(moves, "move")}` : ""}`;
  if (!game) return "No game found";
  if (verdict === "legal") return moves ? `Not finished after ${counted(moves, "move")}` : "Not played";
  return verdict === "illegal" ? "A rule was broken" : "Cannot tell";
}

function gameRow(screen, { pile, page, sheet, sheet_number, game, has_photo, players }) {
  const drawing = h("img", { class: "drawing", alt: "", loading: "lazy" });
  const [outcome, note, failure] = [h("b"), h("span"), h("p", { class: "danger", role: "alert" })];
  const names = nameFields(screen, `piles/${pile.id}/pages/${page}/games/${game}/players`, players, failure);
  const place = [sheet_number && `Sheet ${sheet_number}`, `${pile.name}, page ${page}`, game > 1 && `game ${game}`];
  const open = h("a");
  const erase = () => remove(`sheets/${sheet}`).then(() => screen.refresh());
  const offerErasing = () =>
    choose(`Delete page ${page}?`, "Its games and its photo will be gone for good.", [
      { label: "Delete it", kind: "danger", run: erase },
    ]);
  const actions = h("div", { class: "actions" }, open, button("Delete", offerErasing, { kind: "quiet minor" }));
  const strip = { class: "strip", src: `/api/sheets/${sheet}/name-strip`, alt: "The names as written", loading: "lazy" };
  const element = h(
    "article",
    {},
    h("div", {}, drawing),
    h("div", { class: "about" }, h("small", {}, place.filter(Boolean).join(" · ")), outcome, note, actions),
    h("div", {}, has_photo && game && h("img", strip)),
    h("div", { class: "names" }, game && names.fields, failure),
  );
  const update = (now) => {
    element.className = now.needs_a_look ? "look" : "";
    open.className = `button minor ${now.needs_a_look ? "answer" : ""}`;
    Object.assign(open, { hidden: !has_photo, href: `/#/pile/${screen.id}/${sheet}/${game ?? 1}/edit` });
    const texts = [outcomeOf(now), now.note, now.needs_a_look ? "Look and correct" : "Open"];
    [outcome, note, open].forEach((one, index) => one.textContent === texts[index] || put(one, texts[index]));
    const picture = game ? `games/${game}/drawing?revision=${now.revision}` : "thumbnail";
    showPicture(drawing, has_photo && `/api/sheets/${sheet}/${picture}`);
    names.update(now.players);
  };
  return { element, update };
}

/** Each name is saved when it is left. One that could not be saved stays in its box, and is tried again. */
function nameFields(screen, path, players, failure) {
  // Sent one after another, so that the last to be typed is the last to arrive.
  let [saving, unsaved] = [Promise.resolve(), 0];
  let isOffline = false;
  const save = () => {
    [isOffline, unsaved] = [false, unsaved + 1];
    const edition = unsaved;
    saving = saving.then(async () => {
      try {
        await post(path, { players: inputs.map((input) => input.value.trim()) });
        put(failure);
        await screen.refresh();
        if (unsaved === edition) unsaved = 0;
      } catch (error) {
        isOffline = error.code === "offline";
        put(failure, `Not saved. ${error.message}`);
      }
    });
  };
  const onkeydown = ({ key, target, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    const all = [...document.querySelectorAll(".names input")];
    target.blur();
    all[all.indexOf(target) + 1]?.focus();
  };
  const inputs = players.map((name) => nameInput(name, { list: "known-names", onchange: save, onkeydown }));
  const update = (kept) => {
    if (isOffline) save();
    if (unsaved) return;
    inputs.forEach((input, seat) => input === document.activeElement || (input.value = kept[seat]));
  };
  return { fields: [field("First player", inputs[0]), field("Second player", inputs[1])], update };
}

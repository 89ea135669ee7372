// A digitized sheet: pick a game, see it drawn clean, download it.

import { download, get, post } from "./api.js";
import { attempt, offerDownloads } from "./dialogs.js";
import { Card, button, cornerButton, h, icon, put, revealCurrent, row } from "./dom.js";
import { placeOf } from "./geometry.js";
import { sheetHeader } from "./intake.js";
import { dotTags, rings, viewsOf } from "./marks.js";
import { offerDeleting } from "./menus.js";
import { editorLink, faultCard, gameChips, isUnreadable, photoOf, pickingCard, pickingScene } from "./picking.js";
import { Viewer } from "./viewer.js";
import { counted } from "./words.js";

export async function showSheet(root, signal, id, asked) {
  const path = `sheets/${id}`;
  let sheet = await get(path);
  const [card, viewer, dock] = [new Card(), new Viewer(), h("div", { class: "dock" })];
  const [clean, strip] = [
    h("div", { class: "viewer paper" }),
    h("nav", { class: "strip", "aria-label": "Games" }),
  ];
  const another = (kind) =>
    h("a", { class: `button ${kind}`, href: "#/digitize" }, icon("camera"), "Another photo");
  const [hasPages, pages] = [sheet.pages.length > 1, pageStrip(sheet)];
  const other = [...sheet.pages.slice(sheet.page), ...sheet.pages].find((one) => one && one !== id);
  const nextPage = other && `#/sheet/${other}`;
  const offerDelete = () => offerDeleting(hasPages ? "page" : "sheet", path, nextPage);
  root.className = "screen";
  put(
    root,
    sheetHeader("Digitize a sheet", cornerButton("Delete", "bin", offerDelete)),
    hasPages && pages,
    card.element,
    viewer.element,
    clean,
    strip,
    dock,
  );
  revealCurrent(pages);

  const pick = (number) => (number ? showGame(number) : showAll());

  function frame(number, showsClean) {
    // In the address, so that a reload comes back to this game.
    if (!signal.aborted) history.replaceState(null, "", `#/sheet/${id}${number ? `/${number}` : ""}`);
    put(strip, gameChips(sheet, number, pick));
    clean.hidden = !showsClean;
    viewer.element.hidden = showsClean;
  }

  function showAll() {
    card.show(pickingCard(sheet));
    frame(null, isUnreadable(sheet));
    put(dock, row(editorLink("sheet", sheet)), row(another(sheet.scan.games.length ? "tall" : "primary tall")));
    if (!isUnreadable(sheet)) viewer.show(pickingScene(sheet, pick));
  }

  function showGame(number, showsClean = sheet.scan.games[number - 1].verdict === "legal") {
    const game = sheet.scan.games[number - 1];
    const { dots } = game.position;
    const findings = [...game.violations, ...game.doubts];
    const example = {
      label: "Labelled example",
      detail: "The photo and this game, to test the reader on",
      run: () => download(`${path}/games/${number}/example`),
    };
    const save = () => offerDownloads("Download this game", `${path}/games/${number}`, game.verdict !== "unresolved" && example);
    const switchRules = async () => {
      sheet = await post(`${path}/rules`, { misere: !sheet.misere });
      showGame(number, showsClean);
    };
    // The revision is in the address only so that the browser fetches the drawing again when it changes.
    const drawing = `/api/${path}/games/${number}/export?format=svg&revision=${sheet.revision}`;
    const dispute = { class: "button minor", href: `#/dispute/${id}/${number}` };
    card.show(faultCard(game) ?? resultCard(game, sheet.misere));
    frame(number, showsClean);
    put(
      clean,
      showsClean &&
        h("img", { src: drawing, alt: "The game, drawn clean" }),
    );
    put(
      dock,
      row(
        button(showsClean ? "Show the photo" : "Show the drawing", () => showGame(number, !showsClean), {
          kind: "minor",
        }),
        editorLink("sheet", sheet, number),
      ),
      row(
        game.verdict === "legal" && h("a", dispute, "Any move left?"),
        button(sheet.misere ? "Score as normal" : "Score as misère", () => attempt(switchRules), { kind: "minor" }),
      ),
      row(another("gallery"), button("Download", save, { symbol: "download", kind: "primary tall" })),
    );
    const marks = (unit) => [
      dotTags(dots, [], unit, { findings }),
      rings(game.violations, "bad", unit),
      rings(game.doubts, "unsure", unit),
    ];
    const views = viewsOf(sheet.photo_size, dots.map(placeOf), findings);
    viewer.show({ ...photoOf(sheet), key: number, views, marks });
  }

  pick(sheet.scan.games.length === 1 ? 1 : sheet.scan.games[asked - 1] && Number(asked));
}

function pageStrip({ page, pages }) {
  const chip = (id, index) =>
    id &&
    h(
      "button",
      {
        class: "chip plain",
        "aria-current": index + 1 === page && "step",
        onclick: () => location.replace(`#/sheet/${id}`),
      },
      `Page ${index + 1}`,
    );
  return h("nav", { class: "strip", "aria-label": "Pages" }, pages.map(chip));
}

function resultCard({ position, result, edits }, misere) {
  const text = `${counted(position.starting_dots, "starting dot")}, ${counted(position.moves_played, "move")}.${misere ? " Misère: the last move loses." : ""}`;
  const note = edits.length ? "As the players corrected it." : position.moves_played > 1 && "The order of the moves is reconstructed.";
  return result.winner
    ? { tone: "win", title: `The ${result.winner} player won`, text, note }
    : { tone: "good", title: "Not finished yet", text, note };
}

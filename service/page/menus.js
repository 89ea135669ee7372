// The match's less frequent actions, each asked about before it is done.

import { download, get, remove } from "./api.js";
import { openEditor } from "./corrections.js";
import { choose, offerDownloads, tell } from "./dialogs.js";
import { h } from "./dom.js";
import { startWatching } from "./live.js";
import { enteredWinner, nameOf } from "./words.js";

export function offerMenu(table) {
  const { match, round, last } = table;
  const playing = !round.outcome;
  return choose(`Round ${round.number}${match.misere ? ", misère" : ""}`, null, [
    last &&
      (playing || round.outcome === "won") && {
        label: "Correct the reading",
        run: () => openEditor(table),
      },
    playing && !table.live && { label: "Watch the table", run: () => startWatching(table) },
    playing && !table.isSending && { label: "Referee a video", run: () => table.videoInput.click() },
    playing && { label: "Resign", run: () => offerResigning(table) },
    playing && { label: "Record the round as unresolved", run: () => offerUnresolved(table) },
    { label: match.misere ? "Score as normal" : "Score as misère", run: () => offerOtherRules(table) },
    { label: "Add a second phone", run: () => invite(table) },
    round.accepted && { label: "Download this round", run: () => downloadRound(table, round) },
    { label: "Download the whole match", run: () => download(`${table.path}/export`) },
    { label: "Delete the match", kind: "danger", run: () => offerDeleting("match", table.path) },
  ]);
}

export const downloadRound = (table, { number }) =>
  offerDownloads(`Download round ${number}`, `${table.path}/rounds/${number}`);

/** A later round with nothing in its record, whose start can still be undone. */
export const isUnbegun = ({ number, outcome, timeline, reopenings }) =>
  number > 1 && !outcome && !timeline.length && !reopenings.length;

export function offerUndo(table) {
  const { match, round, last } = table;
  const undo = (label, misread = false) => [
    { label, kind: misread ? "" : "primary", run: table.later("undo", { misread }) },
  ];
  if (isUnbegun(round))
    return choose(`Go back to round ${round.number - 1}?`, "This round has not begun.", undo("Go back"));
  if (round.outcome && round.outcome !== "won")
    return choose("Reopen the round?", "Play goes on where it stopped. The timeline will show this.", undo("Reopen it"));
  if (last.began !== null && !enteredWinner(last.ruling))
    return choose("Say again who began?", "Until then the round does not count.", undo("Ask again"));
  if (round.last_move_is_final) {
    const text =
      "The next move was begun, so this one stands. If you both agree that the referee misread it, the photo can still be removed.";
    return choose("Too late to take back", text, undo("It was misread: remove it", true));
  }
  if (last.corrects)
    return choose("Undo the correction?", "The earlier reading will count again.", undo("Undo it"));
  const { moves } = last.ruling;
  if (moves.length === 0)
    return choose("Remove the last photo?", "The game stays as it was before it.", undo("Remove it"));
  const text = `Rub out ${moves.length > 1 ? "the curves and their dots" : "the curve and its dot"}. ${nameOf(match, round, moves[0].player)} then moves again.`;
  return choose(
    `Take back move ${moves.map((move) => move.number).join(" and ")}?`,
    text,
    undo("Take it back"),
  );
}

export function offerUnresolved(table) {
  const run = table.later("close", { outcome: "unresolved" });
  const text = "Do this when the sheet is too crowded to judge. Nobody scores, and you take a new sheet.";
  return choose("Leave this round unresolved?", text, [
    { label: "Record it as unresolved", kind: "primary", run },
  ]);
}

function offerOtherRules(table) {
  const misere = !table.match.misere;
  const text = `Whoever makes the last move ${misere ? "loses" : "wins"}, in this round and the later ones.`;
  return choose(misere ? "Score as misère?" : "Score as normal?", text, [
    { label: "Change the rules", kind: "primary", run: table.later("rules", { misere }) },
  ]);
}

function offerResigning(table) {
  const choices = table.match.players.map((name, player) => ({
    label: `${name} resigns`,
    run: table.later("close", { outcome: "resigned", player }),
  }));
  return choose("Who resigns?", "The other player wins the round.", choices);
}

export function offerDeleting(what, path, thenShow = "#/") {
  const run = async () => {
    await remove(path);
    location.replace(thenShow);
  };
  return choose(`Delete this ${what}?`, "It and its photos will be gone for good.", [
    { label: "Delete it", kind: "danger", run },
  ]);
}

async function invite(table) {
  const { link } = await get(`${table.path}/invitation`);
  if (!link)
    return tell("Phones cannot get in yet", "Start the referee with “sprouts-scan serve --lan” first.");
  return tell(
    "Scan this with the other phone",
    h("img", { class: "code", src: `/api/${table.path}/invitation.svg`, alt: link }),
  );
}

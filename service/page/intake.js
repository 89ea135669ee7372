// The screen that takes the one photo of a sheet, to digitize it or to settle a dispute about it.

import { Camera } from "./camera.js";
import { Card, cornerLink, h, put } from "./dom.js";

// Twice what a match needs: games on an old sheet can be a few centimetres wide.
const PHOTO_SIDE_PX = 4000;
const STEPS = [
  "Lay the sheet flat in good light.",
  "Get the whole game in the photo.",
  "If there are several games, pick one.",
];

export const sheetHeader = (title, corner) =>
  h("header", {}, cornerLink("Home", "home", "#/"), h("h2", {}, title), corner);

export const showDigitize = (root, signal) =>
  showIntake(root, signal, {
    title: "Digitize a sheet",
    text: "Get a clean drawing of a finished game, and learn who won.",
    takesPages: true,
    nextScreen: "sheet",
  });

export const showNewDispute = (root, signal) =>
  showIntake(root, signal, {
    title: "Settle a dispute",
    text: "Learn whose turn it is, and which moves are left.",
    takesPages: false,
    nextScreen: "dispute",
  });

function showIntake(root, signal, { title, text, takesPages, nextScreen }) {
  const [card, dock, misere] = [new Card(), h("div", { class: "dock" }), h("input", { type: "checkbox" })];
  const steps = [...STEPS, takesPages && "For a scanner's PDF or TIFF, use Gallery. Every page is read."];
  const render = () => {
    card.show(camera.status ?? { tone: "plain", symbol: "camera", title: "Photograph the sheet", text });
    put(dock, camera.buttons("Take photo"));
  };
  const camera = new Camera({
    path: "sheets",
    sidePx: PHOTO_SIDE_PX,
    takesPages,
    signal,
    fields: () => ({ misere: misere.checked }),
    onStatus: render,
    onReply: (sheet) => location.replace(`#/${nextScreen}/${sheet.id}`),
  });
  const option = h(
    "label",
    { class: "option" },
    misere,
    h("span", {}, "Misère", h("small", {}, "The last move loses")),
  );
  const list = h(
    "ol",
    {},
    steps.map((step) => step && h("li", {}, step)),
  );
  root.className = "screen";
  put(root, sheetHeader(title), card.element, h("div", { class: "rules" }, list, option), dock, camera.inputs);
  camera.catchUp();
}

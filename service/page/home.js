// The first screen: start a match, settle a dispute, digitize a sheet, print the kit, or open something earlier.

import { get, post } from "./api.js";
import { attempt } from "./dialogs.js";
import { button, h, icon, put, row } from "./dom.js";
import { tickBox } from "./forms.js";
import { offerKit } from "./kit.js";
import { pastMatches, savedSheets, waitingPhotos } from "./past.js";
import { primer } from "./primer.js";
import { sendVideo, videoInput } from "./video.js";

export function showHome(root, signal) {
  root.className = "home";
  put(
    root,
    h(
      "header",
      {},
      h("img", { src: "/page/logo.svg", alt: "", width: 52, height: 52 }),
      h("div", {}, h("h1", {}, "Sprouts referee"), h("p", {}, "A photo after each move, or a camera over the sheet.")),
    ),
    waitingPhotos(signal),
    row(
      h("a", { class: "button stacked", href: "#/dispute" }, icon("unsure"), "Settle a dispute"),
      h("a", { class: "button stacked", href: "#/digitize" }, icon("camera"), "Digitize a sheet"),
      button("Print the kit", () => offerKit(), { symbol: "print", kind: "stacked" }),
    ),
    newMatchForm(),
    organisersLink(),
    primer(),
    pastMatches(signal),
    savedSheets(signal),
  );
}

function organisersLink() {
  const link = h("a", { class: "button", href: "/organiser", hidden: true }, "The organiser’s screen");
  // Without a connection the lists say so.
  get("access").then(({ organiser }) => (link.hidden = !organiser), () => null);
  return link;
}

function newMatchForm() {
  const names = [0, 1].map((seat) =>
    h("input", {
      maxlength: 40,
      placeholder: `Player ${seat + 1}`,
      autocomplete: "off",
      autocapitalize: "words",
    }),
  );
  const [misere, hints] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const start = h("button", { class: "primary tall" }, "Start the match");
  const begin = async (video) => {
    start.disabled = true;
    await attempt(async () => {
      const players = names.map((input) => input.value.trim() || input.placeholder);
      const match = await post("matches", {
        players,
        starting_dots: null,
        misere: misere.checked,
        hints: hints.checked,
      });
      if (video) sendVideo(`matches/${match.id}`, video);
      location.hash = `#/match/${match.id}`;
    });
    start.disabled = false;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    begin(null);
  };
  const video = videoInput(begin);
  return h(
    "form",
    { onsubmit },
    row(
      ["First player", "Second player"].map((label, seat) =>
        h("label", { class: `name seat-${seat}` }, label, names[seat]),
      ),
    ),
    tickBox("Misère", "The last move loses", misere),
    tickBox("Hints", "Winning moves may be asked for", hints),
    start,
    button("Referee a video", () => video.click(), { symbol: "film" }),
    video,
  );
}

// The first screen: start a match, settle a dispute, digitize a sheet, print the kit, or open something earlier.

import { download, post } from "./api.js";
import { attempt, choose } from "./dialogs.js";
import { button, h, icon, put, row } from "./dom.js";
import { pastMatches, savedSheets, waitingPhotos } from "./past.js";
import { primer } from "./primer.js";

const MAX_STARTING_DOTS = 50;

export function showHome(root, signal) {
  root.className = "home";
  put(
    root,
    h(
      "header",
      {},
      h("img", { src: "/page/logo.svg", alt: "", width: 52, height: 52 }),
      h("div", {}, h("h1", {}, "Sprouts referee"), h("p", {}, "One photo after each move.")),
    ),
    waitingPhotos(signal),
    row(
      h("a", { class: "button stacked", href: "#/dispute" }, icon("unsure"), "Settle a dispute"),
      h("a", { class: "button stacked", href: "#/digitize" }, icon("camera"), "Digitize a sheet"),
      button("Print the kit", offerKit, { symbol: "print", kind: "stacked" }),
    ),
    newMatchForm(),
    primer(),
    pastMatches(signal),
    savedSheets(signal),
  );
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
  const option = (box, label, detail) =>
    h("label", { class: "option" }, box, h("span", {}, label, h("small", {}, detail)));
  const onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    await attempt(async () => {
      const players = names.map((input) => input.value.trim() || input.placeholder);
      const match = await post("matches", {
        players,
        starting_dots: null,
        misere: misere.checked,
        hints: hints.checked,
      });
      location.hash = `#/match/${match.id}`;
    });
    start.disabled = false;
  };
  return h(
    "form",
    { onsubmit },
    row(
      ["First player", "Second player"].map((label, seat) =>
        h("label", { class: `name seat-${seat}` }, label, names[seat]),
      ),
    ),
    option(misere, "Misère", "The last move loses"),
    option(hints, "Hints", "Winning moves may be asked for"),
    start,
  );
}

function dotCounter() {
  const output = h("output", {}, "3");
  const counter = { count: 3 };
  const step = (sign, label, change) => {
    const onclick = () =>
      (output.value = counter.count = Math.min(Math.max(counter.count + change, 1), MAX_STARTING_DOTS));
    return h("button", { type: "button", "aria-label": label, onclick }, sign);
  };
  counter.element = h(
    "div",
    { class: "counter" },
    h("span", {}, "Starting dots"),
    step("−", "Fewer dots", -1),
    output,
    step("+", "More dots", 1),
  );
  return counter;
}

function offerKit() {
  const dots = dotCounter();
  const paper = (name, label) => ({
    label,
    run: () => download(`kit.pdf?starting_dots=${dots.count}&paper=${name}`),
  });
  const text = h(
    "p",
    {},
    "A game sheet, a degree record and the rules. Print at 100% scale. Plain paper works too.",
  );
  return choose(
    "Print the kit",
    [text, dots.element],
    [paper("a4", "A4 paper"), paper("letter", "Letter paper")],
  );
}

// The first screen: start a match, settle a dispute, digitize a sheet, print the kit, or open something earlier.

import { download, get, post } from "./api.js";
import { attempt, choose } from "./dialogs.js";
import { button, h, icon, put, row } from "./dom.js";
import { counted, dayOf } from "./words.js";

const MAX_STARTING_DOTS = 50;
const PAGE_SIZE = 10;

export async function showHome(root) {
  const [matches, sheets] = [h("section", { class: "past" }), h("section", { class: "past" })];
  root.className = "home";
  put(
    root,
    h(
      "header",
      {},
      h("img", { src: "/page/logo.svg", alt: "", width: 52, height: 52 }),
      h("div", {}, h("h1", {}, "Sprouts referee"), h("p", {}, "One photo after each move.")),
    ),
    row(
      h("a", { class: "button stacked", href: "#/dispute" }, icon("unsure"), "Settle a dispute"),
      h("a", { class: "button stacked", href: "#/digitize" }, icon("camera"), "Digitize a sheet"),
      button("Print the kit", offerKit, { symbol: "print", kind: "stacked" }),
    ),
    newMatchForm(),
    matches,
    sheets,
  );
  await Promise.all([
    list(matches, "Past matches", "matches", matchLink),
    list(sheets, "Digitized sheets", "sheets", sheetLink),
  ]);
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
  const dots = dotCounter();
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
        starting_dots: dots.count,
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
    dots.element,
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
    run: () => download(`kit.pdf?starting_dots=${dots.count}&paper=${name}`, "sprouts-kit.pdf"),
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

async function list(section, title, kind, linkTo, offset = 0) {
  // One more than is shown, to learn whether there are more.
  const items = (await get(`${kind}?limit=${PAGE_SIZE + 1}&offset=${offset}`))[kind];
  if (items.length && !offset) section.append(h("h2", {}, title));
  section.querySelector("button")?.remove();
  section.append(...items.slice(0, PAGE_SIZE).map(linkTo));
  const more = (event) => {
    event.currentTarget.disabled = true;
    attempt(() => list(section, title, kind, linkTo, offset + PAGE_SIZE));
  };
  if (items.length > PAGE_SIZE) section.append(button("Show older ones", more, { kind: "quiet" }));
}

const pastLink = (href, title, detail) =>
  h("a", { href }, h("span", {}, h("b", {}, title), h("small", {}, detail)), icon("forward"));

function matchLink({ id, players, score, round, starting_dots, misere, updated }) {
  const title = [h("bdi", {}, players[0]), ` ${score[0]} – ${score[1]} `, h("bdi", {}, players[1])];
  const details = [`Round ${round}`, counted(starting_dots, "dot"), misere && "misère", dayOf(updated)];
  return pastLink(`#/match/${id}`, title, details.filter(Boolean).join(" · "));
}

const sheetLink = ({ id, games, page, created }) =>
  pastLink(`#/sheet/${id}`, counted(games, "game"), `${page ? `Page ${page} · ` : ""}${dayOf(created)}`);

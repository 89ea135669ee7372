// Sprouts in four pictures, for the first screen.

import { h, svg } from "./dom.js";

const line = (d, kind = "") => svg("path", { d, class: kind });
const dot = (cx, cy, kind = "") => svg("circle", { cx, cy, r: 4, class: kind });
const startingDots = () => [dot(22, 32), dot(98, 32)];
const ARCH = "M22 32Q60-8 98 32";

export function primer() {
  const panels = [
    ["Draw a few dots.", startingDots()],
    [
      "Take turns: join two dots, or one to itself, and put a new dot on the line.",
      [line(ARCH, "new"), startingDots(), dot(60, 12, "new")],
    ],
    [
      "Never cross a line. No dot may have more than three.",
      [line(ARCH), line("M22 32C70 50 70 0 96 4S116 30 98 32", "foul"), startingDots(), dot(60, 12)],
    ],
    [
      "Whoever makes the last move wins.",
      [
        line(`${ARCH}Q60 72 22 32`),
        line("M22 32Q34 34 45 30Q56 24 60 12M98 32Q86 30 75 34Q64 40 60 52"),
        line("M45 30L75 34", "new"),
        [...startingDots(), dot(60, 12), dot(60, 52), dot(45, 30), dot(75, 34), dot(60, 32, "new")],
      ],
    ],
  ];
  const figure = ([caption, shapes]) =>
    h("figure", {}, svg("svg", { viewBox: "0 0 120 64", "aria-hidden": "true" }, shapes), h("figcaption", {}, caption));
  return h("section", { class: "primer" }, h("h2", {}, "How Sprouts is played"), panels.map(figure));
}

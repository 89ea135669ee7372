// The rules in brief, shown while there is no photo to look at.

import { h } from "./dom.js";

export function rulesSummary(misere) {
  const rules = [
    "Draw a curve from a dot to a dot, or back to the same one.",
    "Put one new dot on your curve.",
    "Never cross or touch a line. No dot may have more than three lines.",
    "Take a photo after each move.",
    misere ? "Misère: whoever makes the last move loses." : "Whoever makes the last move wins.",
  ];
  return h(
    "section",
    { class: "rules" },
    h("h2", {}, "How to play"),
    h(
      "ol",
      {},
      rules.map((rule) => h("li", {}, rule)),
    ),
  );
}

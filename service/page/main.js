// Picks the screen from the address, so that a reload comes back to the same place.

import { resumeAll } from "./delivery.js";
import { showDispute } from "./dispute.js";
import { h } from "./dom.js";
import { showMatchEditor, showPileEditor, showSheetEditor } from "./editor.js";
import { showHome } from "./home.js";
import { showDigitize, showNewDispute } from "./intake.js";
import { showReview } from "./review.js";
import { showSheet } from "./sheet.js";
import { showTable } from "./table.js";

const SCREENS = [
  [/^#\/match\/(\w+)\/review\/(\d+)$/, showReview],
  [/^#\/match\/(\w+)\/edit$/, showMatchEditor],
  [/^#\/match\/(\w+)$/, showTable],
  [/^#\/(sheet|dispute)\/(\w+)\/(\d+)\/edit$/, showSheetEditor],
  [/^#\/pile\/(\w+)\/(\w+)\/(\d+)\/edit$/, showPileEditor],
  [/^#\/sheet\/(\w+)(?:\/(\d+))?$/, showSheet],
  [/^#\/digitize$/, showDigitize],
  [/^#\/dispute\/(\w+)(?:\/(\d+))?$/, showDispute],
  [/^#\/dispute$/, showNewDispute],
  [/^/, showHome],
];

let leaving = new AbortController();

async function navigate() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  // Each screen gets an element of its own, so a slow one that was left cannot draw over the next.
  const root = h("main");
  document.querySelector("main").replaceWith(root);
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
  const [pattern, show] = SCREENS.find(([pattern]) => pattern.test(location.hash));
  try {
    await show(root, signal, ...location.hash.match(pattern).slice(1));
  } catch (error) {
    root.className = "notice";
    root.replaceChildren(
      h("h1", {}, "That did not open"),
      h("p", {}, error.message),
      h("a", { class: "button primary", href: "#/" }, "Go to the start"),
      h("button", { onclick: navigate }, "Try again"),
    );
  }
}

addEventListener("hashchange", navigate);
navigate();
resumeAll();

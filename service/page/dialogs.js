// Questions and menus that slide up from the bottom, within reach of a thumb.

import { download } from "./api.js";
import { h } from "./dom.js";

/** `choices` are { label, detail, kind, run }; falsy ones are left out. Resolves to the one picked, or null. */
export function choose(title, content, choices = [], dismissLabel = "Cancel") {
  return new Promise((resolve) => {
    let picked = null;
    const offer = (choice) => {
      const onclick = () => {
        picked = choice;
        dialog.close();
      };
      return h(
        "button",
        { class: `choice ${choice.kind ?? ""}`, onclick },
        choice.label,
        choice.detail && h("small", {}, choice.detail),
      );
    };
    const onclose = () => {
      dialog.remove();
      resolve(picked);
      if (picked?.run) attempt(picked.run);
    };
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose, onclick: (event) => event.target === dialog && dialog.close() },
      h(
        "div",
        {},
        h("h2", { tabindex: -1, autofocus: true }, title),
        typeof content === "string" ? h("p", {}, content) : content,
        choices.filter(Boolean).map(offer),
        h("button", { class: "quiet", onclick: () => dialog.close() }, dismissLabel),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

export const tell = (title, content) => choose(title, content, [], "OK");

/** Runs an action, and says so if it fails. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    await tell("That did not work", error.message);
  }
}

const FORMATS = [
  ["png", "Picture", "PNG, to share"],
  ["svg", "Drawing", "SVG, sharp at any size"],
  ["html", "Replay", "A page that plays it move by move"],
  ["txt", "Notation", "Tournament notation as text"],
  ["json", "Game record", "JSON, with every ruling"],
  ["graphml", "Graph", "GraphML, for graph programs"],
];

export function offerDownloads(title, path, extra) {
  const choices = FORMATS.map(([format, label, detail]) => ({
    label,
    detail,
    run: () => download(`${path}/export?format=${format}`),
  }));
  return choose(title, null, [...choices, extra]);
}

// Dialogs that ask for something to be typed. They stay open, with what was typed, if it is refused.

import { choose } from "./dialogs.js";
import { h } from "./dom.js";

export const field = (label, input) => h("label", { class: "field" }, label, input);

export const tickBox = (label, detail, input) =>
  h("label", { class: "option" }, input, h("span", {}, label, h("small", {}, detail)));

export const nameInput = (value, attributes) =>
  h("input", { value, maxlength: 40, autocomplete: "off", autocapitalize: "words", ...attributes });

/** `actions` are { label, run }. Enter runs the first. */
export function fillIn(title, fields, actions) {
  const failure = h("p", { class: "danger", role: "alert" });
  const buttons = actions.map(({ label }, index) => h("button", { class: index ? "" : "primary" }, label));
  const onsubmit = async (event) => {
    event.preventDefault();
    buttons.forEach((one) => (one.disabled = true));
    try {
      await actions[Math.max(0, buttons.indexOf(event.submitter))].run();
      form.closest("dialog")?.close();
    } catch (error) {
      failure.textContent = error.message;
    }
    buttons.forEach((one) => (one.disabled = false));
  };
  const form = h("form", { class: "fields", onsubmit }, fields, failure, buttons);
  const closed = choose(title, form);
  // On a phone the keyboard would cover the dialog.
  const first = matchMedia("(pointer: fine)").matches ? form.querySelector("input") : null;
  first?.focus();
  first?.select();
  return closed;
}

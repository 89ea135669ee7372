// The camera and gallery buttons of one screen, and what that screen hears of its photo.

import { deliveryTo, news } from "./delivery.js";
import { attempt, choose, tell } from "./dialogs.js";
import { button, h, icon, row } from "./dom.js";
import { shrink } from "./shrink.js";

// crypto.randomUUID is missing on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Camera {
  #delivery;

  /** Posts photos of at most `sidePx`, and PDFs if it `takesPages`, to `path` with the form's other `fields()`. */
  constructor({ path, sidePx, takesPages, signal, fields, onStatus, onReply }) {
    Object.assign(this, { sidePx, fields, onStatus });
    this.#delivery = deliveryTo(path);
    // File inputs, since plain HTTP gets no camera stream; two, since Android's picker offers no camera.
    // They stay in the page for good: a browser may drop the photo of an input that was replaced.
    this.inputs = [
      h("input", { id: "camera", accept: "image/*", capture: "environment" }),
      h("input", { id: "gallery", accept: `image/*,.heic,.heif${takesPages ? ",application/pdf,.pdf" : ""}` }),
    ];
    for (const input of this.inputs) {
      Object.assign(input, { type: "file", hidden: true, onchange: () => this.#take(input) });
    }
    const listen = (kind, hear) =>
      news.addEventListener(kind, ({ detail }) => detail.delivery === this.#delivery && hear(detail), { signal });
    listen("status", () => this.catchUp());
    listen("reply", ({ reply }) => onReply(reply));
  }

  /** A card while a photo is on its way, and otherwise null. */
  get status() {
    return this.#delivery.status;
  }

  buttons(label) {
    if (this.status) {
      const { held, stuck } = this.status;
      return row(
        button("Discard this photo", () => this.#delivery.discard(), { kind: "quiet tall", disabled: !stuck }),
        held && button("Send it anyway", () => this.#delivery.sendAnyway(), { kind: "answer tall" }),
      );
    }
    const [camera, gallery] = this.inputs;
    return row(
      h("button", { class: "gallery", onclick: () => gallery.click() }, icon("gallery"), "Gallery"),
      button(label, () => camera.click(), { symbol: "camera", kind: "primary tall" }),
    );
  }

  /** Shows how the photo stands, and asks or tells what is needed. */
  catchUp() {
    const { title, text, held, refused } = this.status ?? {};
    if (refused) {
      this.#delivery.report(null);
      return tell(title, text);
    }
    this.onStatus();
    if (!held) return;
    const choices = [
      { label: "Send it anyway", run: () => this.#delivery.sendAnyway() },
      { label: "Discard this photo", kind: "danger", run: () => this.#delivery.discard() },
    ];
    choose(title, text, choices, "Look at the match first");
  }

  #take(input) {
    const [file] = input.files;
    if (!file) return;
    const parcel = { key: newKey(), name: file.name, fields: this.fields(), screen: location.hash };
    this.#delivery.report("Getting the photo ready", { progress: null });
    attempt(async () => {
      try {
        // Bytes, not a Blob, which Safari will not store in a private tab.
        parcel.bytes = await (await shrink(file, this.sidePx)).arrayBuffer();
      } catch (error) {
        this.#delivery.report(null);
        throw error;
      } finally {
        input.value = "";
      }
      await this.#delivery.send(parcel);
    });
  }
}

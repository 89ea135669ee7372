// A photo's way to the service. It belongs to no screen, so leaving one does not stop it.

import { pause, remove, request } from "./api.js";
import * as outbox from "./outbox.js";

const RETRY_MS = 2000;
const PASSING_FAILURES = ["offline", "busy", "key_needed", "request_timeout", "store_failed"];

const deliveries = new Map();
/** Fires "status" and "reply", each with the `delivery` and any `reply` as its detail. */
export const news = new EventTarget();

export function deliveryTo(path) {
  if (!deliveries.has(path)) deliveries.set(path, new Delivery(path));
  return deliveries.get(path);
}

export const underWay = () => [...deliveries.values()].filter((delivery) => delivery.status);

/** Takes up whatever an earlier visit could not send. */
export async function resumeAll() {
  for (const path of (await outbox.paths()) ?? []) {
    const kept = await outbox.waiting(path);
    if (kept) deliveryTo(path).resume(kept);
  }
}

class Delivery {
  /** A card while a photo is on its way, `held` for the players' word, or `refused`. Otherwise null. */
  status = null;
  /** The photo: its `key`, `name`, `bytes`, form `fields`, and the `screen` that it was taken on. */
  parcel = null;
  /** The keys of discarded photos, which the service may have got although its answer was lost. */
  #discarded = [];
  #sending = new AbortController();

  constructor(path) {
    this.path = path;
  }

  resume({ discarded = [], ...parcel }) {
    this.#discarded.push(...discarded);
    return this.send(this.parcel ?? (parcel.bytes ? parcel : null));
  }

  async send(parcel) {
    this.#sending.abort();
    const { signal } = (this.#sending = new AbortController());
    this.parcel = parcel;
    this.report(parcel && "Sending", { progress: null });
    await this.#keep();
    while (!signal.aborted && (this.parcel || this.#discarded.length)) {
      try {
        await (this.#discarded.length ? this.#withdraw() : this.#post(signal));
      } catch (error) {
        if (signal.aborted || !(await this.#recover(error, signal))) return;
      }
    }
  }

  sendAnyway() {
    delete this.parcel.fields.revision;
    return this.send(this.parcel);
  }

  discard() {
    if (this.parcel) this.#discarded.push(this.parcel.key);
    return this.send(null);
  }

  report(title, details) {
    this.status = title && { tone: "plain", symbol: "wait", title, ...details };
    this.#announce("status");
  }

  #keep() {
    const [parcel, discarded] = [this.parcel, this.#discarded];
    return parcel || discarded.length
      ? outbox.keep(this.path, { ...parcel, discarded })
      : outbox.forget(this.path);
  }

  async #withdraw() {
    const [key] = this.#discarded;
    const reply = await remove(`${this.path}/uploads/${key}`).catch((error) => {
      if (PASSING_FAILURES.includes(error.code)) throw error;
      if (error.code !== "not_found" && !this.parcel) this.#refused("The photo had already counted", error);
    });
    // A retake must not seem out of date because of these two changes: the discarded photo, and its removal.
    if (reply?.withdrawn && this.parcel?.fields.revision >= reply.match.revision - 2)
      this.parcel.fields.revision = reply.match.revision;
    this.#discarded = this.#discarded.filter((other) => other !== key);
    await this.#keep();
  }

  async #post(signal) {
    const { key, name, bytes, fields } = this.parcel;
    const body = new FormData();
    for (const [field, value] of Object.entries(fields)) body.append(field, value);
    body.append("photo", new Blob([bytes]), name);
    const onProgress = (share) =>
      share < 1
        ? this.report(`Sending: ${Math.round(100 * share)}%`, { progress: share, stuck: true })
        : this.report("Reading the sheet", { progress: null });
    if (!this.status?.stuck) onProgress(0);
    const headers = { "Idempotency-Key": key };
    const reply = await request("POST", this.path, { body, headers, signal, onProgress });
    this.parcel = null;
    await this.#keep();
    this.#announce("reply", reply);
    this.report(null);
  }

  /** Whether to try again. */
  async #recover(error, signal) {
    if (PASSING_FAILURES.includes(error.code)) {
      const text = "The photo is safe on this phone and will be sent as soon as possible.";
      const [title, note] = error.code === "busy" ? ["The referee is busy"] : ["Waiting to send", error.message];
      if (this.parcel) this.report(title, { text, note, stuck: true });
      await pause(error.retryAfterS * 1000 || RETRY_MS, signal);
      return true;
    }
    if (error.code === "stale") {
      const text = "Something happened on another phone after this photo was taken.";
      this.report("The match has moved on", { tone: "unsure", symbol: "unsure", text, held: true, stuck: true });
    } else {
      this.parcel = null;
      await this.#keep();
      this.#refused("The photo was not used", error);
    }
    return false;
  }

  #refused(title, error) {
    this.report(title, { tone: "unsure", symbol: "unsure", text: error.message, refused: true });
  }

  #announce(kind, reply) {
    news.dispatchEvent(new CustomEvent(kind, { detail: { delivery: this, reply } }));
  }
}

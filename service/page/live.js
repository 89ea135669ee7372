// Watching the table: the live picture with the latest reading over it, help with aiming, and what is said aloud.

import { attempt, tell } from "./dialogs.js";
import { button, h, icon, put, row, svg } from "./dom.js";
import { placeOf } from "./geometry.js";
import { Lookout } from "./lookout.js";
import { curve, dotTags, rings } from "./marks.js";
import { NEEDS_HTTPS, cameraAfter, keepAwake, mayStream, playCamera } from "./stream.js";
import { allowSound, isMuted, mute, say, tick } from "./voice.js";
import { isAsking, outcomeCard, rulingCard } from "./words.js";

// It names the match that is watched, so that watching goes on after the editor or a reload.
const WATCHED_KEY = "sprouts-watched";
// Curves go round the dots, so a game needs this share of the picture free on each side.
const EDGE_SHARE = 0.04;
// A game that spans less of the picture's short side than this has few pixels for each dot.
const SMALL_SHARE = 0.15;
// The players know of these themselves, so they are shown and not spoken.
const UNSPOKEN = ["covered", "no_game"];

export const wasWatching = (table) => sessionStorage.getItem(WATCHED_KEY) === table.path;

export function startWatching(table, deviceId = null) {
  if (!mayStream()) return tell("Watching needs HTTPS", NEEDS_HTTPS);
  allowSound();
  table.live?.stop();
  table.live = new Live(table);
  table.use(null);
  return attempt(() => table.live.start(deviceId));
}

class Live {
  #look = null;
  #failure = null;
  #lookout = null;
  #nextCamera = null;
  #ending = new AbortController();
  #video = h("video", { "aria-label": "The live picture" });
  #marks = svg("svg", { "aria-hidden": "true" });
  #aim = h("ul", { class: "aim", "aria-label": "Aim" });
  #controls = h("div", { class: "zoom" });
  element = h("div", { class: "viewer live" }, this.#video, this.#marks, this.#aim, this.#controls);

  constructor(table) {
    this.table = table;
    table.signal.addEventListener("abort", () => this.#ending.abort());
    table.viewer.element.after(this.element);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  async start(deviceId) {
    const { table } = this;
    const { signal } = this.#ending;
    const track = await playCamera(this.#video, deviceId, signal).catch((error) => {
      this.stop();
      throw error;
    });
    if (signal.aborted) return;
    track.onended = () => this.#breakOff("The camera has stopped.");
    sessionStorage.setItem(WATCHED_KEY, table.path);
    keepAwake(signal);
    this.#lookout = new Lookout(this.#video, `${table.path}/looks`, signal, {
      revision: () => (table.isSending ? null : table.match.revision),
      onReply: (reply) => this.#hear(reply),
      onFailure: (error) => this.#fail(error),
    });
    this.#nextCamera = await cameraAfter(track);
    table.render();
  }

  stop() {
    this.#ending.abort();
    this.element.remove();
    sessionStorage.removeItem(WATCHED_KEY);
    this.table.live = null;
    this.table.render();
  }

  /** What to show in place of the match's own card. */
  cardFor(card) {
    const waiting = (title, text) => ({ tone: "plain", symbol: "wait", title, text });
    if (this.#failure) return { ...waiting("Not watching", this.#failure.message), tone: "unsure" };
    if (this.table.round.outcome) return { ...card, note: this.table.round.outcome === "won" && "New dots on a fresh sheet start the next round." };
    if (this.#look?.status === "waiting") return waiting("Waiting", this.#look.reading.doubts[0].message);
    if (!this.table.last) return waiting("Aim the camera", "Prop it up over the sheet, with room round the dots.");
    return this.#look?.status === "held" ? { ...card, note: "Waiting for the move to be finished." } : card;
  }

  buttons() {
    const insist = () => {
      this.#lookout.insists = true;
      this.table.render();
    };
    return row(
      button("Rule now", insist, { disabled: !this.#lookout || this.#lookout.insists || this.table.round.outcome !== null }),
      button("Stop watching", () => this.stop()),
    );
  }

  /** Sounds whatever is new in the match, from whichever phone it came. */
  announce({ last, outcome }) {
    const { match, round, last: entry } = this.table;
    const speak = ({ title, text }) => say(`${title.replace(/!$/, "")}. ${text}`);
    if (round.outcome) return outcome || speak(outcomeCard(match, round));
    if (!entry || entry.id === last?.id || entry !== round.timeline.at(-1)) return;
    const isQuiet = ["legal", "no_change"].includes(entry.ruling.verdict) && !isAsking(round, entry, "starter");
    return isQuiet ? tick() : speak(rulingCard(match, round, entry, true));
  }

  draw() {
    const toggle = () => {
      mute(!isMuted());
      allowSound();
      this.draw();
    };
    const control = (label, symbol, onclick) => h("button", { "aria-label": label, title: label, onclick }, icon(symbol));
    put(
      this.#controls,
      this.#nextCamera && control("Another camera", "camera", () => startWatching(this.table, this.#nextCamera)),
      isMuted() ? control("Sound on", "muted", toggle) : control("Mute", "sound", toggle),
    );
    if (!this.#look || !this.element.clientWidth) return;
    const { size, lines, reading, status } = this.#look;
    const unit = Math.max(size[0] / this.element.clientWidth, size[1] / this.element.clientHeight);
    const [dots, isCalled] = [reading.position?.dots ?? [], status !== "held"];
    this.#marks.setAttribute("viewBox", [0, 0, ...size].join(" "));
    put(
      this.#marks,
      lines.map((line) => curve(line, "read")),
      dotTags(dots, lines, unit),
      isCalled && [rings(reading.violations, "bad", unit), rings(reading.doubts, "unsure", unit)],
    );
    const checks = aimOf(this.#look);
    const isNeeded = !this.table.accepted?.ruling.position.moves_played || checks.some(([, isMet]) => isMet === false);
    put(this.#aim, isNeeded && checks.map(aimChip));
  }

  #hear({ look, match }) {
    const waitsFor = (one) => one?.status === "waiting" && one.reading.doubts[0];
    const [before, now] = [waitsFor(this.#look), waitsFor(look)];
    // Said once, when a second look shows that it does not pass by itself.
    const repeats = now && before?.message === now.message ? this.#look.repeats + 1 : 0;
    if (repeats === 1 && !UNSPOKEN.includes(now.code)) say(now.message);
    [this.#look, this.#failure] = [{ ...look, repeats }, null];
    this.table.adopt(match);
    this.table.render();
  }

  #fail(error) {
    if (error.code === "stale") return;
    if (!this.#failure && error.code !== "busy") say(error.message);
    this.#failure = error;
    this.table.render();
  }

  #breakOff(reason) {
    say(reason);
    this.stop();
    tell("No longer watching", `${reason} Choose “Watch the table” under More to go on.`);
  }
}

/** [label, whether it is met], with null for what cannot be told yet. */
function aimOf({ size, lines, reading }) {
  const doubts = (...codes) => reading.doubts.some(({ code }) => codes.includes(code));
  const places = [...(reading.position?.dots ?? []).map(placeOf), ...lines.flat()];
  const axes = [0, 1].map((axis) => places.map((place) => place[axis]));
  const hasRoom = axes.every((values, axis) => values.every((at) => Math.abs(at / size[axis] - 0.5) < 0.5 - EDGE_SHARE));
  const span = Math.max(...axes.map((values) => Math.max(...values) - Math.min(...values)));
  const ifSeen = (isMet) => (places.length ? isMet : null);
  return [
    ["All in view", !doubts("cropped") && ifSeen(hasRoom)],
    ["Sharp", !doubts("blurred", "too_dark") && ifSeen(true)],
    ["Large enough", !doubts("too_small") && ifSeen(span > SMALL_SHARE * Math.min(...size))],
  ];
}

function aimChip([label, isMet]) {
  const [tone, word] = isMet === null ? ["unsure", "not known"] : isMet ? ["good", "yes"] : ["bad", "no"];
  return h("li", { class: tone, "aria-label": `${label}: ${word}` }, icon(tone), label);
}

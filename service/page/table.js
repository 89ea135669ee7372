// The match screen. The service holds the state; this shows it and passes on what the players do.

import { get, pause, post } from "./api.js";
import { Camera } from "./camera.js";
import { dockButtons } from "./dock.js";
import { Card, cornerButton, cornerLink, h, put, revealCurrent } from "./dom.js";
import { startWatching, wasWatching } from "./live.js";
import { isUnbegun, offerMenu, offerUndo } from "./menus.js";
import { JoinQuestion } from "./questions.js";
import { rulesSummary } from "./rules.js";
import { photoScene } from "./scenes.js";
import { degreeRecord, scoreboard, stopsOf, timeline } from "./strips.js";
import { sendVideo, videoFor, videoInput, videoNews } from "./video.js";
import { Viewer } from "./viewer.js";
import { openingCard, outcomeCard, reopeningCard, rulingCard } from "./words.js";

// All that the referee reads of a photo.
const PHOTO_SIDE_PX = 2000;
const POLL_MS = 1500;
const POLL_PATIENCE_MS = 8000;

export async function showTable(root, signal, id) {
  const [match, access] = await Promise.all([get(`matches/${id}`), get(`access?match=${id}`)]);
  const table = new Table(root, signal, match, !access.can_change);
  table.camera.catchUp();
  if (wasWatching(table) && !table.watches) startWatching(table);
  await table.follow(signal);
}

class Table {
  /** The question or correction in progress. */
  tool = null;
  /** The stop of the timeline that is being looked at, or null for the present. */
  browsing = null;
  /** Set while this device's camera watches the table. */
  live = null;
  viewer = new Viewer();
  videoInput = videoInput((file) => sendVideo(this.path, file));
  #card = new Card();
  #score = h("div", { class: "score" });
  #rules;
  #degrees = h("div", { class: "strip degrees", role: "group", "aria-label": "Lines at each dot" });
  #timeline = h("nav", { class: "strip", "aria-label": "Timeline" });
  #undo = h("div");
  #history = h("div", { class: "history" }, this.#timeline, this.#undo);
  #dock = h("div", { class: "dock" });
  #lines = new Map();

  /** A phone that `watches` has the address of another table's match, and can change nothing. */
  constructor(root, signal, match, watches) {
    Object.assign(this, { signal, watches });
    this.path = `matches/${match.id}`;
    this.camera = new Camera({
      path: `${this.path}/photos`,
      sidePx: PHOTO_SIDE_PX,
      signal,
      fields: () => ({ revision: this.match.revision }),
      onStatus: () => this.render(),
      onReply: (reply) => this.adopt(reply.match),
    });
    this.#rules = rulesSummary(match.misere);
    root.className = "screen";
    put(
      root,
      h(
        "header",
        {},
        cornerLink("Home", "home", "#/"),
        this.#score,
        cornerButton("More", "menu", () => offerMenu(this), watches),
      ),
      this.#card.element,
      this.viewer.element,
      this.#rules,
      this.#degrees,
      this.#history,
      this.#dock,
      this.camera.inputs,
      this.videoInput,
    );
    const onVideo = ({ detail }) => (detail?.id === match.id && this.adopt(detail), this.render());
    videoNews.addEventListener("change", onVideo, { signal });
    this.adopt(match);
  }

  get round() {
    return this.match.rounds.at(-1);
  }

  get standing() {
    return this.round.timeline.filter((entry) => entry.fate === "stands");
  }

  get last() {
    return this.standing.at(-1);
  }

  get accepted() {
    return acceptedOf(this.round);
  }

  /** Whether a photo or a video is on its way. */
  get isSending() {
    return Boolean(this.camera.status || videoFor(this.path));
  }

  get #present() {
    return this.round.outcome || !this.last
      ? this.stops.at(-1)
      : this.stops.find((stop) => stop.entry === this.last);
  }

  /** Keeps up with other phones until the screen is left. Rejects if the match is deleted. */
  async follow(signal) {
    const banner = document.getElementById("offline");
    // A phone that wakes up is about to be used, so it does not wait for the next poll.
    document.addEventListener("visibilitychange", () => this.#refresh().catch(() => null), { signal });
    for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
      if (document.hidden) continue;
      const failure = await this.#refresh().catch((error) => error);
      banner.hidden = failure?.code !== "offline";
      if (["not_found", "key_needed"].includes(failure?.code)) throw failure;
    }
    banner.hidden = true;
  }

  ask(action, fields) {
    return post(`${this.path}/${action}`, { revision: this.match.revision, ...fields });
  }

  async change(action, fields) {
    // A double tap must not ask twice.
    if (this.#dock.inert) return;
    this.#dock.inert = true;
    try {
      this.adopt(await this.ask(action, fields));
    } finally {
      this.#dock.inert = false;
    }
  }

  /** A change to offer in a dialog. It is refused if another phone acts while the dialog is open. */
  later(action, fields) {
    const { revision } = this.match;
    return () => this.change(action, { revision, ...fields });
  }

  use(tool) {
    Object.assign(this, { tool, browsing: null });
    if (tool?.start) tool.start();
    else this.render();
  }

  browse(stop) {
    Object.assign(this, { tool: null, browsing: stop === this.#present ? null : stop });
    this.render();
  }

  /** An entry's curves, or none until they have arrived. */
  linesOf({ id, ruling }) {
    if (!this.#lines.has(id)) {
      this.#lines.set(id, []);
      const arrived = ({ lines }) => {
        this.#lines.set(id, lines);
        this.render();
      };
      get(`${this.path}/entries/${id}/lines`).then(arrived, () => this.#lines.delete(id));
    }
    return this.#lines.get(id).slice(0, ruling.position?.edges.length);
  }

  render() {
    const { match, tool } = this;
    const stop = this.browsing ?? this.#present;
    const entry = tool?.entry ?? stop.entry ?? acceptedOf(stop.round);
    const onPick = this.#picker(entry);
    const recorded = (this.browsing ? entry : this.accepted)?.ruling.position?.dots ?? [];
    const canUndo = (this.last || this.round.outcome || isUnbegun(this.round)) && !tool && !this.browsing && !this.camera.status;
    const live = tool || this.browsing ? null : this.live;
    const card = this.camera.status ?? videoFor(this.path)?.card ?? tool?.card;
    this.#card.show(card ?? live?.cardFor(this.#cardOf(stop)) ?? this.#cardOf(stop));
    put(this.#score, scoreboard(match));
    put(
      this.#degrees,
      recorded.length > 0 && h("span", { class: "caption" }, "Lines"),
      degreeRecord(recorded, tool?.picked ?? [], onPick),
    );
    put(
      this.#timeline,
      timeline(match, this.stops, stop, (picked) => this.browse(picked)),
    );
    put(
      this.#undo,
      cornerButton("Undo", "undo", () => offerUndo(this), !canUndo || this.watches),
    );
    put(this.#dock, dockButtons(this, stop));
    // The photo gets all the room there is while the players peer at it or draw on it.
    this.#degrees.hidden = tool ? !tool.onPick : Boolean(stop.entry?.ruling.verdict === "unresolved" || stop.entry?.ruling.take_back || stop.entry?.stands);
    this.#history.hidden = Boolean(tool) || (this.stops.length === 1 && !canUndo);
    revealCurrent(this.#timeline);
    this.viewer.element.hidden = !entry || Boolean(live);
    this.#rules.hidden = Boolean(entry || live);
    this.live?.element.classList.toggle("aside", !live);
    live?.draw();
    if (entry && !live)
      this.viewer.show({ ...photoScene(this, stop.round, entry, tool), ...this.#gestures(entry, onPick) });
  }

  #cardOf({ round, entry, reopening }) {
    if (reopening) return reopeningCard(round, reopening);
    if (entry) return rulingCard(this.match, round, entry, !this.browsing);
    return round.outcome ? outcomeCard(this.match, round) : openingCard(this.match, round);
  }

  /** What picking a dot does. Outside any tool it begins the question whether two can be joined. */
  #picker(entry) {
    if (this.tool) return this.tool.onPick?.bind(this.tool);
    if (this.watches || this.browsing || this.camera.status || !entry || !this.accepted) return null;
    return (dot) => {
      this.use(new JoinQuestion(this, this.accepted));
      this.tool.onPick(dot);
    };
  }

  #gestures(entry, onPick) {
    const { tool } = this;
    if (tool) return { onTap: tool.onTap?.bind(tool), onTrace: tool.onTrace?.bind(tool) };
    const onTap = (place) => {
      const dot = new JoinQuestion(this, entry).dotAt(place);
      if (dot) onPick(dot);
    };
    return { onTap: onPick && entry === this.accepted ? onTap : null };
  }

  async #refresh() {
    const headers = { "If-None-Match": `"${this.match.revision}"` };
    const match = await get(this.path, { headers, timeoutMs: POLL_PATIENCE_MS });
    if (match) this.adopt(match);
  }

  adopt(match) {
    // Answers can overtake each other.
    if (match.revision <= this.match?.revision) return;
    put(this.#rules, [...rulesSummary(match.misere).children]);
    const before = this.live && { last: this.last, outcome: this.round.outcome };
    Object.assign(this, { match, stops: stopsOf(match), tool: null, browsing: null });
    this.live?.announce(before);
    this.render();
  }
}

/** Of a photo with a move and then a foul, only the move. */
function acceptedOf(round) {
  const entry = round.timeline.find(({ id }) => id === round.accepted);
  return entry?.stands ? { ...entry, ruling: { ...entry.ruling, position: entry.stands, violations: [] } } : entry;
}

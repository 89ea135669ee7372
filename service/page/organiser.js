// The organiser's screen: one event, followed live. The address names the event and the tab.

import { download, get, pause, post } from "./api.js";
import { choose } from "./dialogs.js";
import { button, h, put } from "./dom.js";
import { field, fillIn, nameInput } from "./forms.js";
import { offerKit } from "./kit.js";
import { PileTab } from "./organiser-pile.js";
import { TablesTab } from "./organiser-tables.js";

const POLL_MS = 1500;
const POLL_PATIENCE_MS = 8000;
// Two rounds for a dozen pairs.
const CLASS_SHEETS = 24;

const dayOf = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

let leaving = new AbortController();

async function navigate() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [, tab = "tables", eventId] = location.hash.match(/^#\/(tables|pile)(?:\/(\w+))?$/) ?? [];
  const banner = document.getElementById("offline");
  let screen = null;
  for (; !signal.aborted; await pause(POLL_MS, signal)) {
    try {
      const listing = await get("events", { signal, timeoutMs: POLL_PATIENCE_MS });
      const { id } = listing.events.find((event) => event.id === eventId) ?? listing.events[0];
      if (screen?.id !== id) screen = new Screen(id, tab, signal);
      screen.listing = listing;
      await screen.refresh();
      banner.hidden = true;
    } catch (error) {
      if (!signal.aborted) Object.assign(banner, { hidden: false, textContent: error.message });
    }
  }
}

class Screen {
  #header = h("header");
  #shownHeader = "";
  #tag = "";
  #asked = 0;

  constructor(id, tab, signal) {
    Object.assign(this, { id, tab, signal, path: `events/${id}` });
    this.body = tab === "pile" ? new PileTab(this) : new TablesTab(this);
    put(document.querySelector("main"), this.#header, this.body.element);
  }

  get isLatest() {
    return this.listing.events[0].id === this.id;
  }

  async refresh() {
    const turn = ++this.#asked;
    let tag;
    const event = await get(this.path, {
      signal: this.signal,
      headers: { "If-None-Match": this.#tag },
      onHeaders: (header) => (tag = header("ETag")),
    });
    // Answers can overtake each other.
    if (turn !== this.#asked) return;
    if (event) [this.event, this.#tag] = [event, tag];
    this.#showHeader();
    this.body.show(this.event);
  }

  #showHeader() {
    const { name, created, tables, piles } = this.event;
    const stuck = tables.filter((table) => table.state === "stuck").length;
    const doubtful = piles.flatMap((pile) => pile.games).filter((game) => game.needs_a_look).length;
    const shown = JSON.stringify([name, stuck, doubtful, this.isLatest]);
    if (shown === this.#shownHeader) return;
    this.#shownHeader = shown;
    const link = (tab, label, count) =>
      h(
        "a",
        { href: `#/${tab}${this.isLatest ? "" : `/${this.id}`}`, "aria-current": tab === this.tab && "page" },
        label,
        count > 0 && h("span", { class: "count" }, String(count)),
      );
    put(
      this.#header,
      h("img", { src: "/page/logo.svg", alt: "", width: 44, height: 44 }),
      h("h1", {}, h("bdi", {}, name), h("small", {}, `${dayOf(created)}${this.isLatest ? "" : " · an earlier event"}`)),
      h("nav", {}, link("tables", "Tables", stuck), link("pile", "The pile", doubtful)),
      h(
        "div",
        { class: "actions" },
        button("Events", () => this.#offerEvents(), { symbol: "menu" }),
        button("Print sheets", () => offerKit(CLASS_SHEETS), { symbol: "print" }),
        button("Results", () => this.#offerResults(), { symbol: "download", kind: "primary" }),
      ),
    );
  }

  #offerEvents() {
    const askName = (title, text, value, label, send) => {
      const name = nameInput(value, { required: true });
      return fillIn(title, [text && h("p", {}, text), field("Name", name)], [{ label, run: () => send(name.value) }]);
    };
    const start = async (name) => {
      await post("events", { name });
      location.hash = "#/tables";
    };
    const rename = (name) => post(`${this.path}/name`, { name }).then(() => this.refresh());
    const text = "Matches that start from now on belong to it. This event is kept.";
    return choose("Events", null, [
      { label: "Start a new event", kind: "primary", run: () => askName("New event", text, "", "Start it", start) },
      { label: "Rename this event", run: () => askName("Rename", null, this.event.name, "Save", rename) },
      ...this.listing.events.map(
        ({ id, name, created }, index) =>
          id !== this.id && {
            label: name,
            detail: `${dayOf(created)}${index ? "" : " · the latest"}`,
            run: () => (location.hash = `#/${this.tab}${index ? `/${id}` : ""}`),
          },
      ),
    ]);
  }

  #offerResults() {
    const save = (file) => () => download(`${this.path}/${file}`);
    const isReading = this.event.piles.some((pile) => pile.pages_read < pile.page_count);
    return choose("Download the results", isReading && "Some pages of the pile have not been read yet.", [
      { label: "Table", detail: "CSV, for a spreadsheet", run: save("results.csv") },
      { label: "Website", detail: "A ZIP with the standings and a replay of every game", run: save("site.zip") },
      {
        label: "Website with photos",
        detail: "They show handwriting, and whatever else was in the picture",
        run: save("site.zip?photos=true"),
      },
    ]);
  }
}

addEventListener("hashchange", navigate);
navigate();

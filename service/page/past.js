// The first screen's lists: photos that wait to be sent, past matches and saved sheets.

import { get } from "./api.js";
import { news, underWay } from "./delivery.js";
import { button, h, icon, put } from "./dom.js";
import { counted, dayOf } from "./words.js";

const PAGE_SIZE = 10;
// The most that the service lists at once.
const MAX_LIMIT = 200;

export function waitingPhotos(signal) {
  const section = h("section", { class: "past waiting" });
  const entry = (delivery) => {
    const { path, parcel, status } = delivery;
    if (status.refused) {
      const dismiss = () => delivery.report(null);
      return button([status.title, h("small", {}, status.text)], dismiss, { kind: "answer" });
    }
    const [, match] = path.split("/");
    const screen = parcel?.screen ?? (match ? `#/match/${match}` : "#/digitize");
    return pastLink(screen, `A photo of a ${match ? "match" : "sheet"} is waiting`, status.title);
  };
  const render = () => put(section, underWay().map(entry));
  news.addEventListener("status", render, { signal });
  return render();
}

export const pastMatches = (signal) => list("Past matches", "matches", matchLink, signal);

export const savedSheets = (signal) => list("Saved sheets", "sheets", sheetLink, signal);

/** Always read from the top, since whatever changed meanwhile has moved there. */
function list(title, kind, linkTo, signal) {
  const section = h("section", { class: "past" });
  let [items, count] = [[], PAGE_SIZE];
  async function load(wanted) {
    let failure = null;
    try {
      // One more than is shown, to learn whether there are more.
      [items, count] = [await latest(kind, wanted + 1), wanted];
    } catch (error) {
      failure = error;
    }
    const more = () => load(failure ? wanted : count + PAGE_SIZE);
    put(
      section,
      (failure || items.length > 0) && h("h2", {}, title),
      items.slice(0, count).map(linkTo),
      failure && h("p", { role: "status" }, failure.message),
      (failure || items.length > count) &&
        button(items.length > count ? "Show older ones" : "Try again", more, { kind: "quiet" }),
    );
  }
  news.addEventListener("reply", () => load(count), { signal });
  load(count);
  return section;
}

async function latest(kind, count) {
  const found = new Map();
  for (let offset = 0; offset < count; offset += MAX_LIMIT) {
    const reply = await get(`${kind}?limit=${Math.min(MAX_LIMIT, count - offset)}&offset=${offset}`);
    for (const item of reply[kind]) found.set(item.id, item);
  }
  return [...found.values()];
}

const pastLink = (href, title, detail, picture) =>
  h("a", { href }, picture, h("span", {}, h("b", {}, title), h("small", {}, detail)), icon("forward"));

function matchLink({ id, players, score, round, misere, updated }) {
  const title = [h("bdi", {}, players[0]), ` ${score[0]} – ${score[1]} `, h("bdi", {}, players[1])];
  const details = [`Round ${round}`, misere && "misère", dayOf(updated)];
  return pastLink(`#/match/${id}`, title, details.filter(Boolean).join(" · "));
}

function sheetLink({ id, games, page, created, misere, results, has_photo }) {
  const said = results.map(({ verdict, winner }) =>
    winner ? `${winner} player won` : { legal: "not finished", illegal: "a foul", unresolved: "unclear" }[verdict],
  );
  const title = games ? `${counted(games, "game")}: ${said.join(", ")}` : "No game found";
  const details = [page && `Page ${page}`, misere && "misère", dayOf(created)];
  const picture = has_photo && h("img", { src: `/api/sheets/${id}/thumbnail`, alt: "", loading: "lazy" });
  return pastLink(`#/sheet/${id}`, title, details.filter(Boolean).join(" · "), picture);
}

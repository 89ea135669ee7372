// What is drawn over a photo. `unit` is photo pixels per screen pixel, so marks keep their size at any zoom.

import { svg } from "./dom.js";
import { boxAround, distance, evenly, placeOf, squareAround } from "./geometry.js";

// Lengths on the screen, in CSS pixels.
const TAG_RADIUS_PX = 11;
const TAG_REACH_PX = 24;
// In a crowd a letter moves this much further out.
const TAG_DETOURS_PX = [0, 14, 28];
// A finger misses by up to 10 px, so a letter keeps more than twice that from other letters and dots.
const TAG_CLEARANCE_PX = 22;
const FINDING_RADIUS_PX = 30;
// A close-up shows this share of the game: enough to recognize the spot.
const CLOSE_UP_SHARE = 0.55;

export const curve = (path, kind) => svg("polyline", { class: `curve ${kind}`, points: path.join(" ") });

export const disc = ([cx, cy], r, kind) => svg("circle", { class: kind, cx, cy, r });

/** A curve with a white edge, which shows on any paper. */
export const route = (path, kind) => [curve(path, "halo"), curve(path, `route ${kind}`)];

export const placed = (findings) => findings.filter((finding) => finding.x !== null);

export const rings = (findings, kind, unit) =>
  placed(findings).map((finding) =>
    ["ring halo", `ring ${kind}`].map((style) => disc(placeOf(finding), FINDING_RADIUS_PX * unit, style)),
  );

export function shade({ outline, holes }, side) {
  const d = [outline, ...holes].map((rim) => `M${rim.join(" ")}Z`).join("");
  return svg("path", { class: `region region-${side}`, d });
}

/** A ring on each dot, and its letter on the side where there is most room. Disputed ink is left in view. */
export function dotTags(dots, lines, unit, { kindOf = () => "", findings = [] } = {}) {
  const tags = [];
  const ink = [...dots.map(placeOf), ...lines.flatMap((line) => evenly(line, 8 * unit))];
  return dots.map((dot) => {
    const disputed = placed(findings).some(
      (finding) => distance(placeOf(finding), placeOf(dot)) < FINDING_RADIUS_PX * unit,
    );
    const reach = (TAG_REACH_PX + (disputed ? FINDING_RADIUS_PX : 0)) * unit;
    const [x, y] = letterPlace(placeOf(dot), reach, ink, [...dots.map(placeOf), ...tags], unit);
    tags.push([x, y]);
    return svg(
      "g",
      {
        class: `dot ${dot.degree >= 3 ? "full" : ""} ${kindOf(dot) || ""}`,
        "data-label": dot.label,
        "data-at": [x, y].join(),
      },
      !disputed && [curve([placeOf(dot), [x, y]], "stem"), disc(placeOf(dot), 6 * unit, "spot")],
      svg(
        "g",
        { transform: `translate(${x} ${y}) scale(${unit})` },
        disc([0, 0], TAG_RADIUS_PX, "tag"),
        svg("text", { y: 5 }, dot.label),
      ),
    );
  });
}

/** Clear of the other `targets` of a tap if it can be, then near its dot, and then away from the ink. */
function letterPlace([x, y], reach, ink, targets, unit) {
  const near = ink.filter((place) => distance(place, [x, y]) < 2 * reach + TAG_DETOURS_PX.at(-1) * unit);
  const gap = (places, offer) => Math.round(Math.min(...places.map((place) => distance(place, offer))) / unit);
  const offers = TAG_DETOURS_PX.flatMap((detourPx) =>
    Array.from({ length: 12 }, (_, step) => {
      const [angle, radius] = [((step - 2) * Math.PI) / 6, reach + detourPx * unit];
      const place = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
      const clearance = Math.min(gap(targets, place), TAG_CLEARANCE_PX);
      return { place, detourPx, clearance, room: gap(near, place) };
    }),
  );
  return offers.sort((a, b) => b.clearance - a.clearance || a.detourPx - b.detourPx || b.room - a.room)[0].place;
}

/** The ways to frame a photo: close on the first finding if there is one, the game, and all of it. */
export function viewsOf(size, places, findings = []) {
  const whole = [0, 0, ...size];
  const game = places.length > 0 && boxAround(places, 0.16, 0.25 * Math.max(...size));
  const [spot] = placed(findings);
  const closeUp = spot && squareAround(placeOf(spot), CLOSE_UP_SHARE * Math.max(...(game || whole).slice(2)));
  return [
    ["Close-up", closeUp],
    ["Whole game", game],
    ["Whole photo", whole],
  ].filter(([, box]) => box);
}

// What is drawn over a photo. `unit` is photo pixels per screen pixel, so marks keep their size at any zoom.

import { svg } from "./dom.js";
import { boxAround, distance, evenly, placeOf, squareAround } from "./geometry.js";

// Lengths on the screen, in CSS pixels.
const TAG_RADIUS_PX = 11;
const TAG_REACH_PX = 24;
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
    const near = ink.filter((place) => distance(place, placeOf(dot)) < 2 * reach);
    const gap = (places, offer) => Math.min(...places.map((place) => distance(place, offer))) / unit;
    const room = (offer) => Math.round(Math.min(gap(near, offer), gap(tags, offer) - 1.5 * TAG_RADIUS_PX));
    const offers = Array.from({ length: 12 }, (_, step) => ((step - 2) * Math.PI) / 6).map((angle) => [
      dot.x + reach * Math.cos(angle),
      dot.y + reach * Math.sin(angle),
    ]);
    const [x, y] = offers.reduce((best, offer) => (room(offer) > room(best) ? offer : best));
    tags.push([x, y]);
    return svg(
      "g",
      { class: `dot ${dot.degree >= 3 ? "full" : ""} ${kindOf(dot) || ""}` },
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

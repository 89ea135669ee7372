// What a finger meant. `unit` is photo pixels per screen pixel.

import { distance, evenly, placeOf } from "./geometry.js";

// Lengths on the screen, in CSS pixels. A fingertip's reach:
export const FINGER_PX = 28;
// This near its dot a trace is only the finger landing or lifting, some 10 px off.
const LANDING_PX = 16;
// A finger that lands on the wrong side of one of its dot's lines is across it this far out.
const WRONG_SIDE_PX = 44;
// A trace this near a line is on it.
const ON_LINE_PX = 4;
const STEP_PX = 2;
// A dot that a trace only passes counts as further off than one at its tip, by this share of the way there.
const OVERSHOOT_COST = 0.4;
// Well within what the service takes.
const MAX_TRACE_POINTS = 1000;

const least = (things, cost) => things.reduce((best, one) => (cost(one) < cost(best) ? one : best), things[0]);

/** The dot that is nearest to a tap, or whose letter is. `letters` maps labels to their places. */
export function dotTapped(place, dots, letters, reach) {
  const gap = (dot) =>
    Math.min(distance(placeOf(dot), place), distance(letters.get(dot.label) ?? placeOf(dot), place));
  const nearest = least(dots, gap);
  return nearest && gap(nearest) < reach ? nearest : undefined;
}

/** The `dot` that a tap means, or else the place `onLine`. A dot wins where its own lines are nearer. */
export function partTapped(place, { dots, lines, letters }, unit) {
  const ink = least(lines.flatMap((line) => evenly(line, STEP_PX * unit)), (one) => distance(one, place));
  const reach = Math.min(ink ? distance(ink, place) : Infinity, FINGER_PX * unit);
  const dot = dotTapped(place, dots, new Map(), LANDING_PX * unit) ?? dotTapped(place, dots, letters, reach);
  return { dot, onLine: reach < LANDING_PX * unit && ink };
}

/** A trace whose ends run straight to the dots that they were meant for, without overshoot or fumbling. */
export function tidyTrace(trace, { dots, lines, letters }, unit) {
  const path = evenly(trace, STEP_PX * unit);
  const [first, last] = [path, [...path].reverse()].map((way) => {
    const half = way.slice(0, Math.ceil(way.length / 2));
    const dot = dotMeant(half, dots, unit) ?? dotTapped(way[0], dots, letters, LANDING_PX * unit);
    return dot ? { tip: [placeOf(dot)], cut: fumbled(half, placeOf(dot), lines, unit) } : { tip: [], cut: 0 };
  });
  const body = path.slice(first.cut, path.length - last.cut);
  const stride = Math.ceil(body.length / MAX_TRACE_POINTS);
  return [...first.tip, ...body.filter((_, index) => index % stride === 0), ...last.tip];
}

function dotMeant(path, dots, unit) {
  const early = path.slice(0, FINGER_PX / STEP_PX);
  const gap = (dot) =>
    Math.min(
      ...early.map((place, step) => distance(place, placeOf(dot)) / unit + OVERSHOOT_COST * STEP_PX * step),
    );
  const nearest = least(dots, gap);
  return nearest && gap(nearest) < FINGER_PX ? nearest : undefined;
}

/** How many points at the start of a path say nothing about the curve that was meant. */
function fumbled(path, centre, lines, unit) {
  const gaps = path.map((place) => distance(place, centre) / unit);
  const early = gaps.slice(0, (2 * FINGER_PX) / STEP_PX);
  const closest = early.indexOf(Math.min(...early));
  // Half of even the smallest loop is kept.
  const leaving = (radiusPx) => {
    const limit = Math.min(radiusPx, gaps.reduce((a, b) => Math.max(a, b)) / 2);
    return Math.max(
      closest,
      gaps.findIndex((gap, step) => step >= closest && gap >= limit),
    );
  };
  // A curve may leave its dot on either side of the dot's own lines, so straying over one here is no foul.
  const ownInk = lines
    .filter((line) => [line[0], line.at(-1)].some((tip) => distance(tip, centre) < ON_LINE_PX * unit))
    .flatMap((line) => evenly(line, STEP_PX * unit));
  const lastOnInk = path
    .slice(0, leaving(WRONG_SIDE_PX))
    .findLastIndex((place) => ownInk.some((ink) => distance(ink, place) < ON_LINE_PX * unit));
  return Math.max(leaving(LANDING_PX), lastOnInk + 1);
}

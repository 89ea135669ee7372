// Places are [x, y] in pixels of the photo, and boxes are [left, top, width, height].

export const placeOf = (thing) => [thing.x, thing.y];

export const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

export const middleOf = ([left, top, width, height]) => [left + width / 2, top + height / 2];

export const squareAround = ([x, y], side) => [x - side / 2, y - side / 2, side, side];

/** The box round these places, with a margin as a share of its long side, and at least `least` across. */
export function boxAround(places, margin, least) {
  const spans = [0, 1].map((axis) => {
    const values = places.map((place) => place[axis]);
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  });
  const extra = 2 * margin * Math.max(...spans.map(([low, high]) => high - low));
  const [width, height] = spans.map(([low, high]) => Math.max(high - low + extra, least));
  const [x, y] = spans.map(([low, high]) => (low + high) / 2);
  return [x - width / 2, y - height / 2, width, height];
}

/** Points along a path, no further apart than `step`, and not much closer. */
export function evenly(path, step) {
  const points = path.slice(0, 1);
  for (const next of path) {
    for (let last = points.at(-1); distance(last, next) >= step; last = points.at(-1)) {
      const share = step / distance(last, next);
      points.push(last.map((value, axis) => value + share * (next[axis] - value)));
    }
  }
  return [...points, ...path.slice(-1)];
}

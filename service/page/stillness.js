// Tells on the device when the sheet has come to rest. `watching/stillness.py` does the same for videos, and explains the numbers.

const SETTLE_S = 0.45;
const WARY_SETTLE_S = 1.1;
const HAND_PIXELS = 120;
const LOOKS_KEPT = 3;
const BESIDE_EVERY_S = 3;
export const BURST_FRAMES = 4;
export const THUMBNAIL_SIDE_PX = 160;
const CHANGE = 0.1;
const DARK_FLOOR = 24;
const MOVING_PIXELS = 16;
const WANDER_PX = 3;

const WHOLE = [0, 0, 1, 1];
const MIDDLE = [0.2, 0.2, 0.8, 0.8];
const STEPS = Array.from({ length: 2 * WANDER_PX + 1 }, (_, at) => at - WANDER_PX);
const SHIFTS = STEPS.flatMap((x) => STEPS.map((y) => [x, y])).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

/** The logarithm of each pixel's brightness, with the least and the most of those round it. */
export function thumbnailOf({ data, width, height }) {
  const grey = (at) => 0.3 * data[at] + 0.59 * data[at + 1] + 0.11 * data[at + 2];
  const levels = new Float32Array(width * height).map((_, at) => Math.log(grey(4 * at) + DARK_FLOOR));
  const [least, most] = [levels.slice(), levels.slice()];
  for (const step of [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1]) {
    for (let at = width + 1; at < levels.length - width - 1; at++) {
      least[at] = Math.min(least[at], levels[at + step]);
      most[at] = Math.max(most[at], levels[at + step]);
    }
  }
  return { width, height, levels, least, most };
}

function differ(before, now, area, pixels) {
  const { width, height, levels } = now;
  if (before.width !== width || before.height !== height) return true;
  const [left, top, right, bottom] = area.map((share, at) => {
    const side = at % 2 ? height : width;
    return Math.min(Math.max(Math.round(share * side), WANDER_PX), side - WANDER_PX);
  });
  const exposure = levels.map((level, at) => level - before.levels[at]).sort()[levels.length >> 1];
  return SHIFTS.every(([shiftX, shiftY]) => {
    let changed = 0;
    for (let y = top; y < bottom && changed <= pixels; y++) {
      for (let x = left; x < right; x++) {
        const [level, at] = [levels[y * width + x] - exposure, (y + shiftY) * width + x + shiftX];
        changed += level < before.least[at] - CHANGE || level > before.most[at] + CHANGE;
      }
    }
    return changed > pixels;
  });
}

class Rest {
  sinceS = -Infinity;
  lastedS = 0;
  burst = [];

  see(thumbnail, area, timeS) {
    if (!this.burst.length || differ(this.burst[0], thumbnail, area, MOVING_PIXELS))
      Object.assign(this, { burst: [], sinceS: timeS });
    this.burst = [...this.burst, thumbnail].slice(-BURST_FRAMES);
    this.lastedS = timeS - this.sinceS;
  }
}

export class Stillness {
  gameArea = MIDDLE;
  againAtS = Infinity;
  lookedS = -Infinity;
  game = new Rest();
  #whole = new Rest();
  #lookedAt = [];

  /** Takes the next frame. It stays true until a look is `taken`. */
  isWorthALook(thumbnail, timeS) {
    const [game, whole] = [this.game, this.#whole];
    game.see(thumbnail, this.gameArea, timeS);
    whole.see(thumbnail, WHOLE, timeS);
    const allRests = Math.min(game.lastedS, whole.lastedS) >= SETTLE_S;
    if (game.sinceS > this.lookedS) return game.lastedS >= WARY_SETTLE_S || (allRests && !this.#hasAHand(thumbnail));
    const isNews = allRests && this.lookedS < Math.min(whole.sinceS, timeS - BESIDE_EVERY_S);
    return isNews || game.lastedS >= this.againAtS;
  }

  taken(thumbnail, timeS) {
    this.lookedS = timeS;
    this.#lookedAt = [...this.#lookedAt, thumbnail].slice(-LOOKS_KEPT);
  }

  #hasAHand(now) {
    return this.#lookedAt.length > 0 && this.#lookedAt.every((earlier) => differ(earlier, now, this.gameArea, HAND_PIXELS));
  }
}

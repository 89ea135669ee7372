// Watches a playing <video>, and sends the service a few frames whenever the sheet has come to rest. Nothing else leaves the device.

import { pause, request } from "./api.js";
import { BURST_FRAMES, Stillness, THUMBNAIL_SIDE_PX, thumbnailOf } from "./stillness.js";

const FRAME_MS = 1000 / 6;
const FRAME_SIDE_PX = 2000;
const GLIMPSE_SIDE_PX = 960;
const MOST_GLIMPSES = 16;
const JPEG_QUALITY = 0.9;
const RETRY_MS = 2000;
// A ruling that comes later than this is about a sheet that has changed since.
const PATIENCE_MS = 20_000;

export class Lookout {
  /** Set to have the next rest ruled on, whatever it shows. */
  insists = false;
  #stillness = new Stillness();
  #held = null;
  #isAsking = false;
  #thumbnail = canvas({ willReadFrequently: true });
  #frames = Array.from({ length: BURST_FRAMES }, () => canvas());
  #glimpses = [];
  #stride = 1;
  #movingFrames = 0;

  /** `revision()` is that of the match, or null while no look is wanted. `onReply` and `onFailure` hear how each went. */
  constructor(video, path, signal, { revision, onReply, onFailure }) {
    Object.assign(this, { video, path, signal, revision, onReply, onFailure, beganMs: performance.now() });
    const timer = setInterval(() => video.videoWidth && this.#see(), FRAME_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  #see() {
    const [stillness, timeS] = [this.#stillness, (performance.now() - this.beganMs) / 1000];
    const { width, height } = this.#capture(this.#thumbnail, THUMBNAIL_SIDE_PX);
    const thumbnail = thumbnailOf(this.#thumbnail.getContext("2d").getImageData(0, 0, width, height));
    const isDue = stillness.isWorthALook(thumbnail, timeS) || (this.insists && stillness.game.lastedS > 0);
    this.#frames.push(this.#capture(this.#frames.shift(), FRAME_SIDE_PX));
    if (!stillness.game.lastedS) this.#keepGlimpse();
    if (!isDue || this.#isAsking || this.revision() === null) return;
    stillness.taken(thumbnail, timeS);
    this.#isAsking = true;
    this.#ask(timeS).finally(() => (this.#isAsking = false));
  }

  /** The longer the drawing goes on, the more thinly they are spread. */
  #keepGlimpse() {
    if (++this.#movingFrames % this.#stride === 0) this.#glimpses.push(this.#capture(canvas(), GLIMPSE_SIDE_PX));
    if (this.#glimpses.length <= MOST_GLIMPSES) return;
    this.#dropGlimpses((_, at) => at % 2);
    this.#stride *= 2;
  }

  /** Safari counts a canvas against a small budget until it is emptied. */
  #dropGlimpses(isDropped) {
    for (const glimpse of this.#glimpses.filter(isDropped)) glimpse.width = 0;
    this.#glimpses = this.#glimpses.filter(({ width }) => width);
  }

  async #ask(timeS) {
    const [stillness, { burst, lastedS }] = [this.#stillness, this.#stillness.game];
    const seen = [...this.#glimpses];
    const fields = { time_s: timeS, rested_s: lastedS, revision: this.revision(), insist: this.insists };
    if (this.#held) fields.held = JSON.stringify(this.#held);
    try {
      const frames = await jpegsOf(this.#frames.slice(-burst.length));
      let reply = await this.#post({ ...fields, has_glimpses: seen.length > 0 }, { frames });
      if (!reply.look) reply = await this.#post(fields, { frames, glimpses: await jpegsOf(seen.filter(({ width }) => width)) });
      const { held, area, again_at_s, reading } = reply.look;
      Object.assign(stillness, { gameArea: area ?? stillness.gameArea, againAtS: again_at_s });
      this.#held = held;
      this.insists &&= !fields.insist;
      if (!reading.violations.length && !reading.doubts.length) {
        this.#dropGlimpses((glimpse) => seen.includes(glimpse));
        this.#stride = 1;
      }
      this.onReply(reply);
    } catch (error) {
      if (this.signal.aborted) return;
      stillness.lookedS = -Infinity;
      this.onFailure(error);
      await pause(error.retryAfterS * 1000 || RETRY_MS, this.signal);
    }
  }

  #post(fields, files) {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
    for (const [name, jpegs] of Object.entries(files)) for (const jpeg of jpegs) body.append(name, jpeg, "frame.jpg");
    return request("POST", this.path, { body, signal: this.signal, timeoutMs: PATIENCE_MS });
  }

  #capture(onto, sidePx) {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, sidePx / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    if (onto.width !== width || onto.height !== height) Object.assign(onto, { width, height });
    Object.assign(onto.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(this.video, 0, 0, width, height);
    return onto;
  }
}

function canvas(options) {
  return document.createElement("canvas").getContext("2d", { alpha: false, ...options }).canvas;
}

const jpegsOf = (canvases) =>
  Promise.all(canvases.map((one) => new Promise((resolve) => one.toBlob(resolve, "image/jpeg", JPEG_QUALITY))));

// Sends a video of a game to a match. The rulings reach the match screen as any others do.

import { get, pause, request } from "./api.js";
import { tell } from "./dialogs.js";
import { h } from "./dom.js";
import { keepAwake } from "./stream.js";

// The service's own limit. It would refuse more at once, but a browser that is still sending does not hear why.
const MAX_BYTES = 2e9;
const POLL_MS = 1000;

/** By the match's path: the `card` to show, and how to `stop`. */
const underWay = new Map();
/** Fires "change" whenever one of them does, with the match as its detail once it is done. */
export const videoNews = new EventTarget();

export const videoFor = (path) => underWay.get(path);

/** `onPicked` gets the file. The input stays in the page, as those for photos do. */
export function videoInput(onPicked) {
  const onchange = () => {
    const [file] = input.files;
    if (file?.size > MAX_BYTES) tell("The video is too large", "Send one of at most 2 GB, or give it to “sprouts-scan referee” on the computer.");
    else if (file) onPicked(file);
    input.value = "";
  };
  const input = h("input", { type: "file", accept: "video/*,.mp4,.mov,.webm", hidden: true, onchange });
  return input;
}

export async function sendVideo(path, file) {
  const sending = new AbortController();
  const { signal } = sending;
  const changed = (match) => videoNews.dispatchEvent(new CustomEvent("change", { detail: match }));
  let sentShare = 0;
  const report = (doing, progress) => {
    const card = { tone: "plain", symbol: "wait", title: `${doing}: ${Math.round(100 * progress)}%`, text: "Keep this page open.", progress };
    underWay.set(path, { card, stop: () => sending.abort() });
    changed();
  };
  const follow = async () => {
    for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
      const reply = sentShare === 1 ? await get(`${path}/video`, { signal }).catch(() => null) : null;
      if (reply && !signal.aborted) report("Watching the video", reply.share_read ?? 0);
    }
  };
  const body = new FormData();
  body.append("video", file);
  const onProgress = (share) => report("Sending the video", (sentShare = share));
  onProgress(0);
  keepAwake(signal);
  follow();
  const match = await request("POST", `${path}/video`, { body, signal, onProgress, timeoutMs: 0 }).catch((error) => {
    if (!signal.aborted) tell("The video could not be judged", error.message);
  });
  sending.abort();
  underWay.delete(path);
  changed(match);
}

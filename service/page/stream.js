// The device's camera, and keeping its screen awake.

const WANTED = { width: { ideal: 1920 }, height: { ideal: 1080 } };
const FAILURES = {
  NotAllowedError: "The browser may not use the camera. Allow it in the settings for this site, and try again.",
  NotFoundError: "This device has no camera that the browser can find.",
};

export const NEEDS_HTTPS =
  "Browsers give a page the live camera only over HTTPS. Start the referee with “sprouts-scan serve --lan --https”, and scan its new QR code. " +
  "Until then, take a photo after each move, or film the game and send the video.";

export const mayStream = () => Boolean(navigator.mediaDevices?.getUserMedia);

/** Plays this camera, or else the one on the back, until the signal ends it. */
export async function playCamera(video, deviceId, signal) {
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  const stream = await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which }, audio: false }).catch((error) => {
    throw new Error(FAILURES[error.name] ?? "The camera did not start. Close other apps that use it, and try again.");
  });
  const [track] = stream.getVideoTracks();
  if (signal.aborted) track.stop();
  signal.addEventListener("abort", () => track.stop());
  Object.assign(video, { srcObject: stream, muted: true, playsInline: true, autoplay: true });
  return track;
}

/** The id of the camera after this track's, or null if there is no other. */
export async function cameraAfter(track) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const ids = devices.filter(({ kind }) => kind === "videoinput").map(({ deviceId }) => deviceId);
  return ids.length > 1 ? ids[(ids.indexOf(track.getSettings().deviceId) + 1) % ids.length] : null;
}

export function keepAwake(signal) {
  const hold = async () => {
    // A browser refuses this on a low battery, and lets go of it whenever the page is hidden.
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) lock?.release();
    signal.addEventListener("abort", () => lock?.release());
  };
  document.addEventListener("visibilitychange", () => document.hidden || hold(), { signal });
  hold();
}

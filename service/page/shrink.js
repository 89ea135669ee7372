// Makes a photo small before it is sent.

import { isOneWholePicture } from "./whole.js";

const JPEG_QUALITY = 0.9;
// Drawing a photo again blurs faint pencil. That is not worth it for a file that would keep this share of its side,
// unless the file is heavier than a phone's 12 MP photo.
const NEARLY_SMALL_SHARE = 0.9;
const HEAVY_BYTES = 8_000_000;

/** The photo as a JPEG of at most `sidePx`, or the file itself if it is about that small or cannot safely be redrawn. */
export async function shrink(file, sidePx) {
  if (!isOneWholePicture(new Uint8Array(await file.arrayBuffer()))) return file;
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
    const scale = Math.min(1, sidePx / Math.max(image.naturalWidth, image.naturalHeight));
    return scale > NEARLY_SMALL_SHARE && file.size < HEAVY_BYTES ? file : ((await redrawn(image, scale)) ?? file);
  } catch {
    // The service reads HEIC, which most browsers do not, and names what nobody can read.
    return file;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

function redrawn(image, scale) {
  // Straight to the small canvas: Safari has none as large as a modern photo. Browsers apply EXIF rotation.
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(image.naturalWidth * scale);
  canvas.height = Math.round(image.naturalHeight * scale);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
}

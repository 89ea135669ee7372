// Talks to the service. Every failure becomes a Failure with a sentence that can be shown.

import { abridging } from "./known.js";

// Longer than the solver's limit plus a full queue; a silent network must not hang the page for ever.
const PATIENCE_MS = 120_000;

export class Failure extends Error {
  constructor(code, message, retryAfterS = 0) {
    super(message);
    Object.assign(this, { code, retryAfterS });
  }
}

function offline() {
  return new Failure("offline", "The referee cannot be reached. Check the Wi-Fi and the computer.");
}

/** XMLHttpRequest, because fetch cannot report an upload's progress. */
export function request(
  method,
  path,
  { body, headers = {}, type = "json", signal, onProgress, onHeaders, timeoutMs } = {},
) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    const known = abridging(path);
    const abort = () => xhr.abort();
    xhr.open(method, `/api/${path}`);
    xhr.responseType = type;
    xhr.timeout = timeoutMs ?? PATIENCE_MS;
    for (const [name, value] of Object.entries({ ...known.headers, ...headers })) xhr.setRequestHeader(name, value);
    if (onProgress) xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onerror = xhr.ontimeout = xhr.onabort = () => reject(offline());
    xhr.onloadend = () => signal?.removeEventListener("abort", abort);
    xhr.onload = async () => {
      onHeaders?.((name) => xhr.getResponseHeader(name));
      if (xhr.status >= 400) reject(await failureOf(xhr));
      else if (xhr.response || [204, 304].includes(xhr.status)) resolve(known.whole(xhr.response));
      else reject(offline());
    };
    signal?.addEventListener("abort", abort);
    xhr.send(body);
  });
}

async function failureOf(xhr) {
  try {
    const { error } = xhr.response instanceof Blob ? JSON.parse(await xhr.response.text()) : xhr.response;
    // A field's path and the validator's preamble are for programs.
    const message = error.message.replace(/[\w.]+: Value error, /g, "");
    return new Failure(error.code, message, Number(xhr.getResponseHeader("Retry-After")));
  } catch {
    return offline();
  }
}

export const get = (path, options) => request("GET", path, options);

export const remove = (path) => request("DELETE", path);

export const post = (path, fields = {}) =>
  request("POST", path, { body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } });

/** Saves a file under the name that the service gives it. */
export async function download(path) {
  const link = document.createElement("a");
  const onHeaders = (header) => (link.download = header("Content-Disposition")?.match(/"(.+)"/)?.[1] ?? "");
  link.href = URL.createObjectURL(await get(path, { type: "blob", onHeaders }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
}

/** Waits, unless the signal ends the wait sooner. */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", done);
  });
}

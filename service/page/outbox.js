// Keeps a photo on the phone until the service has answered, so that a reload does not lose it.

const VERSION = 1;
// Some versions of Safari never answer a request to open a database.
const PATIENCE_MS = 3000;

/** Resolves to undefined where storage is forbidden or full: the photo then lives in memory only. */
function transact(mode, act) {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    const opening = indexedDB.open("sprouts-scan", VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore("outbox");
    opening.onerror = () => resolve();
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("outbox", mode);
      const asked = act(transaction.objectStore("outbox"));
      transaction.oncomplete = () => resolve(asked.result);
      transaction.onabort = () => resolve();
      opening.result.close();
    };
  }).catch(() => undefined);
}

export const keep = (path, parcel) => transact("readwrite", (store) => store.put(parcel, path));

export const waiting = (path) => transact("readonly", (store) => store.get(path));

export const forget = (path) => transact("readwrite", (store) => store.delete(path));

export const paths = () => transact("readonly", (store) => store.getAllKeys());

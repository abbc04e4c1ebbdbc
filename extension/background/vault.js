/**
 * The pairing and the counts. They live in the extension's own IndexedDB because content scripts
 * read `chrome.storage`, and wake when it changes. The database's version is the format's version.
 */

/**
 * @typedef {object} Vault
 * @property {number} [installedAt]
 * @property {import("./server.js").Server} [server]
 * @property {import("../shared/counts.js").Counts} [counts]
 */

const STORE = "vault";
const KEY = "contents";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<Vault>} */
export async function readVault() {
  return (await resultOf((await openStore("readonly")).get(KEY))) ?? {};
}

/** @param {Vault} change */
export async function updateVault(change) {
  const store = await openStore("readwrite");
  const vault = await resultOf(store.get(KEY));
  await resultOf(store.put({ ...vault, ...change }, KEY));
}

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  database ??= openDatabase();
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

function openDatabase() {
  const request = indexedDB.open("slantwise", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return resultOf(request);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

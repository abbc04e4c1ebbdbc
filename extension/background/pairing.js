/** Decides which server gets the writer's text. */

import { Refusal } from "../shared/api.js";
import { demandProof, redeemCode } from "./server.js";
import { readVault, updateVault } from "./vault.js";

/**
 * @typedef {"paired" | "unpaired" | "asking" | "expired" | "unreachable"} Standing
 * How the extension stands with the server whose start page is open.
 */

const SILENT_PAIRING_MS = 10 * 60 * 1000;

export function noteInstall() {
  return oneAtATime(() => updateVault({ installedAt: Date.now() }));
}

/**
 * A server's start page has opened, perhaps from a pairing link.
 * @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<Standing>}
 */
export async function visitStartPage({ url, frameId, tab }) {
  const link = frameId === 0 && tab && !tab.incognito ? parseLink(url) : null;
  if (!link) return "unpaired";
  return oneAtATime(async () => {
    const vault = await readVault();
    if (vault.server?.origin === link.origin && (await holdsToken(vault.server))) return "paired";
    if (!link.code) return "unpaired";
    if (mayPairSilently(vault, Date.now())) return pair(link.origin, link.code);
    const query = new URLSearchParams({ ...link, tab: String(tab?.id) });
    const page = chrome.runtime.getURL(`extension/pages/pair.html?${query}`);
    await chrome.tabs.create({ url: page, openerTabId: tab?.id, windowId: tab?.windowId });
    return "asking";
  });
}

/**
 * The writer has said yes or no on the extension's own page.
 * @param {{origin: string, code: string, tab: number, agreed: boolean}} answer
 * @returns {Promise<Standing>}
 */
export async function answerPairing({ origin, code, tab, agreed }) {
  const allowed = agreed && parseLink(origin)?.origin === origin;
  const standing = allowed ? await oneAtATime(() => pair(origin, code)) : "unpaired";
  // The start page may have been closed in the meantime.
  chrome.tabs.sendMessage(tab, { type: "pairing", standing }, { frameId: 0 }).catch(() => {});
  return standing;
}

/**
 * The server and the code in a loopback address; null for any other address.
 * @param {string | undefined} address
 */
export function parseLink(address = "") {
  if (!URL.canParse(address)) return null;
  const { protocol, hostname, origin, pathname, searchParams } = new URL(address);
  if (protocol !== "http:" || !["127.0.0.1", "localhost"].includes(hostname)) return null;
  return { origin, code: (pathname === "/pair" && searchParams.get("code")) || "" };
}

/**
 * @param {import("./vault.js").Vault} vault
 * @param {number} now
 */
export function mayPairSilently({ server, installedAt = -Infinity }, now) {
  return !server && now >= installedAt && now - installedAt < SILENT_PAIRING_MS;
}

/**
 * @param {string} origin
 * @param {string} code
 * @returns {Promise<Standing>}
 */
async function pair(origin, code) {
  try {
    const server = await redeemCode(origin, code);
    await demandProof(server);
    await updateVault({ server });
    return "paired";
  } catch (error) {
    return error instanceof Refusal && error.status === 401 ? "expired" : "unreachable";
  }
}

/** @param {import("./server.js").Server} server */
function holdsToken(server) {
  return demandProof(server).then(
    () => true,
    () => false,
  );
}

/**
 * Two links at once must not both find the extension unpaired.
 * @template T
 * @param {() => Promise<T>} work
 */
function oneAtATime(work) {
  return navigator.locks.request("pairing", work);
}

/** The only code that talks to a server. Nothing private goes out before the server's proof. */

import { callApi, Refusal } from "../shared/api.js";

/** @typedef {{origin: string, token: string}} Server */

/** Something answers at the server's address, but it does not hold the token. */
export class Impostor extends Error {}

/**
 * `fetch` cannot tell when another program has taken the port, so every call starts with a proof.
 * @param {Server} server
 * @param {string} path
 * @param {{json?: object, signal?: AbortSignal}} [options]
 */
export async function callServer(server, path, options = {}) {
  await demandProof(server, options.signal);
  const headers = { Authorization: `Bearer ${server.token}` };
  return callApi(server.origin + path, { ...options, headers, credentials: "omit" });
}

/**
 * Throws unless the server holds the token. The port is signed too, so that a program on another
 * port cannot pass the challenge on to the real server.
 * @param {Server} server
 * @param {AbortSignal} [signal]
 */
export async function demandProof({ origin, token }, signal) {
  const nonce = toHex(crypto.getRandomValues(new Uint8Array(16)));
  const [reply, expected] = await Promise.all([
    callApi(`${origin}/v1/proof`, { json: { nonce }, credentials: "omit", signal }).catch(noProof),
    sign(token, `slantwise-proof:${portOf(origin)}:${nonce}`),
  ]);
  if (reply?.proof !== expected) throw new Impostor();
}

/**
 * @param {string} origin
 * @param {string} code
 * @returns {Promise<Server>}
 */
export async function redeemCode(origin, code) {
  const { token } = await callApi(`${origin}/v1/pair`, { json: { code }, credentials: "omit" });
  if (typeof token !== "string" || !token) throw new Impostor();
  return { origin, token };
}

/** @param {string} origin */
export function portOf(origin) {
  return new URL(origin).port || "80";
}

/**
 * A refusal or a reply that is not JSON is a wrong proof. No reply at all is something else.
 * @param {unknown} error
 */
function noProof(error) {
  if (error instanceof SyntaxError || (error instanceof Refusal && error.status !== 503))
    return null;
  throw error;
}

/**
 * @param {string} secret
 * @param {string} message
 */
async function sign(secret, message) {
  const utf8 = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), hmac, false, ["sign"]);
  return toHex(new Uint8Array(await crypto.subtle.sign(hmac, key, utf8.encode(message))));
}

/** @param {Uint8Array} bytes */
function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

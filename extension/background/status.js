/** How the connection stands, for the popup. */

import { Refusal } from "../shared/api.js";
import { fetchCatalog } from "./catalog.js";
import { Impostor, portOf } from "./server.js";
import { readVault } from "./vault.js";

/**
 * @typedef {object} Status
 * @property {"unpaired" | "down" | "impostor" | "loading" | "ready"} state
 * @property {string} [origin]
 * @property {string} [port]
 * @property {import("../shared/api.js").Catalog} [catalog]
 */

/** @returns {Promise<Status>} */
export async function connectionStatus() {
  const { server } = await readVault();
  if (!server) return { state: "unpaired" };
  const address = { origin: server.origin, port: portOf(server.origin) };
  try {
    return { ...address, state: "ready", catalog: await fetchCatalog(server) };
  } catch (error) {
    if (error instanceof Impostor) return { ...address, state: "impostor" };
    const loading = error instanceof Refusal && error.status === 503;
    return { ...address, state: loading ? "loading" : "down" };
  }
}

/** The paired server's models. It, and no stored copy, has the last word on a model's bias. */

import { biasOf } from "../shared/bias.js";
import { changeSettings, loadSettings } from "../shared/settings.js";
import { callServer } from "./server.js";

/** @typedef {import("../shared/api.js").Catalog} Catalog */

/** @type {{field: string, catalog: Catalog} | null} */
let latest = null;

/**
 * Also puts the badge right, if the chosen model has been trained anew under the same name.
 * @param {import("./server.js").Server} server
 * @returns {Promise<Catalog>}
 */
export async function fetchCatalog(server) {
  /** @type {Catalog} */
  const catalog = await callServer(server, "/v1/models");
  const stored = await loadSettings();
  const chosen = catalog.models.find(({ name }) => name === stored.model);
  if (chosen && chosen.bias !== stored.bias) {
    await changeSettings(({ model }) => (model === chosen.name ? { bias: chosen.bias } : {}));
  }
  return catalog;
}

/**
 * Asks the server whenever the writer comes to another field, and not at every key.
 * @param {import("./server.js").Server} server
 * @param {string} model
 * @param {string} field
 */
export async function currentBias(server, model, field) {
  if (latest?.field !== field) latest = { field, catalog: await fetchCatalog(server) };
  const { models } = latest.catalog;
  return biasOf(models.find(({ name }) => name === model) ?? { name: model });
}

/** For when the server or the choice of model may have changed. */
export function forgetCatalog() {
  latest = null;
}

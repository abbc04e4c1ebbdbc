/** The writer's choices. The stored shape is a released format: change it only with `version`. */

/**
 * @typedef {object} Settings
 * @property {1} version
 * @property {string} model
 * @property {import("./bias.js").Bias | null} bias The model's, kept so that it shows offline.
 * @property {keyof typeof import("./timings.js").TIMINGS} timing
 * @property {string[]} offSites Host names.
 */

/** @type {Settings} */
export const DEFAULT_SETTINGS = {
  version: 1,
  model: "plain",
  bias: null,
  timing: "everyday",
  offSites: [],
};

/** @returns {Promise<Settings>} */
export async function loadSettings() {
  const { settings } = await chrome.storage.local.get("settings");
  return { ...DEFAULT_SETTINGS, .../** @type {Partial<Settings>} */ (settings) };
}

/** @param {(settings: Settings) => Partial<Settings>} change */
export function changeSettings(change) {
  return navigator.locks.request("settings", async () => {
    const settings = await loadSettings();
    await chrome.storage.local.set({ settings: { ...settings, ...change(settings) } });
  });
}

/**
 * The name under which a page is switched off, or null for anything but a web page.
 * @param {string | undefined} url
 */
export function siteOf(url) {
  const parsed = URL.canParse(url ?? "") ? new URL(url ?? "") : null;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.hostname : null;
}

/** The one way in which content scripts and the extension's pages reach the background. */

/**
 * @param {string} type A handler's name in background/main.js.
 * @param {object} [details]
 * @returns {Promise<any>}
 */
export function askBackground(type, details = {}) {
  return chrome.runtime.sendMessage({ ...details, type });
}

/** Runs the assistant in a web page, with the background as its way to the server. */

import { askBackground } from "../shared/messages.js";
import { TIMINGS } from "../shared/timings.js";
import { Assistant } from "./assistant.js";
import { focusedField } from "./field.js";
import { isTyping } from "./keys.js";

/**
 * @param {{formerPasswords: WeakSet<Node>, stopped: AbortSignal, missed: () => Event | null}} loader
 * @returns {Promise<(event: Event) => void>} The handler for the loader's events.
 */
export async function start({ formerPasswords, stopped, missed }) {
  /** @type {import("../background/policy.js").Policy} */
  let policy = { enabled: false, timing: TIMINGS.everyday };
  await refreshPolicy();
  const assistant = new Assistant({
    findField: () => (policy.enabled ? focusedField(formerPasswords) : null),
    complete: (request) => askQuietly("complete", request),
    timing: () => policy.timing,
  });

  async function refreshPolicy() {
    policy = (await askQuietly("policy")) ?? policy;
  }

  chrome.storage.onChanged.addListener(() => {
    assistant.release();
    refreshPolicy();
  });
  stopped.addEventListener("abort", () => assistant.release());

  const early = missed();
  if (early instanceof InputEvent && early.isTrusted && isTyping(early)) assistant.suggestNow();

  return (event) => {
    // Catches up after the back/forward cache, and wakes the service worker before the first key.
    if (event.type === "focusin" && focusedField(formerPasswords)) refreshPolicy();
    assistant.handleEvent(event);
  };
}

/**
 * The background can vanish at any moment, and that must not be an error in the page.
 * @param {string} type
 * @param {object} [details]
 */
async function askQuietly(type, details) {
  try {
    return await askBackground(type, details);
  } catch {
    return null;
  }
}

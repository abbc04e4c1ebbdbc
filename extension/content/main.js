/** Runs the assistant in a web page, with the background as its way to the server. */

import { DEFAULT_KEYS } from "../shared/chords.js";
import { askBackground } from "../shared/messages.js";
import { TIMINGS } from "../shared/timings.js";
import { Announcer } from "./announcer.js";
import { Assistant } from "./assistant.js";
import { focusedField } from "./field.js";
import { isTyping } from "./keys.js";
import { Tally } from "./tally.js";

/**
 * @param {{formerPasswords: WeakSet<Node>, stopped: AbortSignal, missed: () => Event | null}} loader
 * @returns {Promise<(event: Event) => void>} The handler for the loader's events.
 */
export async function start({ formerPasswords, stopped, missed }) {
  /** @type {import("../background/policy.js").Policy} */
  let policy = { enabled: false, timing: TIMINGS.everyday, keys: DEFAULT_KEYS, announce: false };
  await refreshPolicy();
  const announcer = new Announcer(tellScreenReader);
  const tally = new Tally((counts) => askQuietly("addCounts", counts));
  const assistant = new Assistant({
    findField: () => (policy.enabled ? focusedField(formerPasswords) : null),
    async complete(request) {
      const answer = await askTwice("complete", request);
      if (answer && policy.announce) announcer.answered(request.text, answer);
      return answer;
    },
    timing: () => policy.timing,
    keys: () => policy.keys,
    onShown: (text) => announcer.shown(policy.announce ? text : ""),
    onTyped: () => tally.typed(),
    onAccepted: (characters) => tally.accepted(characters),
  });

  async function refreshPolicy() {
    policy = (await askTwice("policy")) ?? policy;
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

/** @param {string} message */
function tellScreenReader(message) {
  /** @type {Document & {ariaNotify(message: string): void}} */ (document).ariaNotify(message);
}

/**
 * The background can vanish at any moment, and that must not be an error in the page.
 * @param {string} type
 * @param {object} [details]
 * @returns {Promise<any>} Undefined if it did.
 */
async function askQuietly(type, details) {
  try {
    return await askBackground(type, details);
  } catch {
    return undefined;
  }
}

/**
 * A background that is stopped takes its open questions with it. Asking again starts it.
 * @param {string} type
 * @param {object} [details]
 */
async function askTwice(type, details) {
  const answer = await askQuietly(type, details);
  return answer === undefined ? askQuietly(type, details) : answer;
}

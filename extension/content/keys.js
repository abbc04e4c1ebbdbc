/** What a key means while a suggestion shows. */

import { actionOf, chordOf, DEFAULT_KEYS, MODIFIERS, typesCharacter } from "../shared/chords.js";

/**
 * @typedef {import("../shared/chords.js").Action | "type" | "leave"} Meaning
 * "type" may change the text; "leave" is any other key of the page's, and ends the suggestion.
 */

/**
 * @param {import("../shared/chords.js").Press & {isComposing: boolean}} event
 * @param {import("../shared/chords.js").Keys} [keys]
 * @returns {Meaning}
 */
export function meaningOf(event, keys = DEFAULT_KEYS) {
  if (event.isComposing) return "leave";
  if (MODIFIERS.has(event.key) || typesCharacter(event)) return "type";
  return actionOf(chordOf(event), keys) ?? "leave";
}

/**
 * Whether an edit is the writer at the keys, as opposed to a paste, an undo or an IME at work.
 * @param {InputEvent} event
 */
export function isTyping({ inputType, isComposing }) {
  return !isComposing && (inputType === "insertText" || inputType === "deleteContentBackward");
}

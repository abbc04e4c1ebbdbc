/** What a key means while a suggestion shows. */

/**
 * @typedef {"word" | "word-at-end" | "all" | "dismiss" | "type" | "leave"} Meaning
 * "type" may change the text; "leave" is any other key of the page's, and ends the suggestion.
 */

/** @type {Record<string, Meaning>} */
const CHORDS = {
  Tab: "word",
  ArrowRight: "word-at-end",
  "Control+ArrowRight": "all",
  "Meta+ArrowRight": "all",
  Escape: "dismiss",
};

const PART_OF_TYPING = new Set(["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"]);

/**
 * @param {Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "isComposing">} event
 * @returns {Meaning}
 */
export function meaningOf({ key, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
  if (isComposing) return "leave";
  if (PART_OF_TYPING.has(key)) return "type";
  const held = [ctrlKey && "Control", metaKey && "Meta", altKey && "Alt", shiftKey && "Shift"];
  const chord = [...held.filter(Boolean), key].join("+");
  // Windows reports AltGr as Control and Alt.
  const isShortcut = metaKey || (ctrlKey && !altKey);
  return CHORDS[chord] ?? ([...key].length === 1 && !isShortcut ? "type" : "leave");
}

/**
 * Whether an edit is the writer at the keys, as opposed to a paste, an undo or an IME at work.
 * @param {InputEvent} event
 */
export function isTyping({ inputType, isComposing }) {
  return !isComposing && (inputType === "insertText" || inputType === "deleteContentBackward");
}

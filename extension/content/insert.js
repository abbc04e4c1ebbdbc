/** Types text into the focused field the way a key would, so that undo and frameworks follow. */

/** For an extension, Firefox's `execCommand` fires `beforeinput` itself. A second doubles the text. */
const ANNOUNCES_ITSELF = import.meta.url.startsWith("moz-extension:");

/**
 * @param {import("./field.js").Field} field
 * @param {string} text
 */
export function insertText(field, text) {
  field.endUndoStep();
  if (ANNOUNCES_ITSELF || announce(field.element, text)) {
    document.execCommand("insertText", false, text);
    // In Firefox the editor may have taken the text, and may not have put it in yet.
    if (!ANNOUNCES_ITSELF) field.endUndoStep();
  }
}

/**
 * Editors that keep a model of their own cancel this event and insert the text themselves.
 * @param {HTMLElement} element
 * @param {string} data
 */
function announce(element, data) {
  const options = {
    inputType: "insertText",
    data,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  return element.dispatchEvent(new InputEvent("beforeinput", options));
}

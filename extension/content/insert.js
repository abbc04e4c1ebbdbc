/** Types text into the focused field the way a key would, so that undo and frameworks follow. */

/**
 * @param {import("./field.js").Field} field
 * @param {string} text
 */
export function insertText(field, text) {
  field.endUndoStep();
  // Editors that keep a model of their own cancel this event and insert the text themselves.
  const announcement = new InputEvent("beforeinput", {
    inputType: "insertText",
    data: text,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (field.element.dispatchEvent(announcement)) document.execCommand("insertText", false, text);
}

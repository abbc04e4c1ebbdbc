/** One interface over form controls and contenteditable, so that callers have one path. */

import { ControlField } from "./control-field.js";
import { focusedElement, isTextControl } from "./dom.js";
import { EditableField } from "./editable-field.js";
import { mayRead } from "./eligibility.js";

/**
 * @typedef {object} Reading
 * @property {string} text What stands before the caret, up to MAX_CONTEXT characters.
 * @property {boolean} atEnd Whether the caret is at the very end of the text.
 * @property {number} room How many more characters the field takes.
 *
 * @typedef {object} Caret Lengths are in the viewport's pixels.
 * @property {string} letter The last one before the caret.
 * @property {DOMRect} box That letter's.
 * @property {{left: number, right: number}} line
 * @property {import("./look.js").Look} look
 *
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => Reading | null} read Null unless a bare caret stands at the end of a line.
 * @property {() => Caret | null} locateCaret
 * @property {() => void} endUndoStep
 * @property {() => void} refresh Forgets what is kept from one key to the next.
 * @property {() => void} close
 */

/**
 * @param {WeakSet<Node>} formerPasswords
 * @returns {Field | null}
 */
export function focusedField(formerPasswords) {
  const element = focusedElement();
  if (!element || formerPasswords.has(element) || !mayRead(element)) return null;
  return isTextControl(element) ? new ControlField(element) : new EditableField(element);
}

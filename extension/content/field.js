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
 * @property {number} x
 * @property {number} top The top of the last letter's box.
 * @property {number} height
 * @property {number} lineLeft
 * @property {number} lineRight
 * @property {boolean} wraps Whether more text would go on from `lineLeft` on the next line.
 * @property {CSSStyleDeclaration} style The style that typed text would have.
 * @property {import("./dom.js").Magnification} magnification
 *
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => Reading | null} read Null unless a bare caret stands at the end of a line.
 * @property {() => Caret | null} locateCaret
 * @property {() => void} endUndoStep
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

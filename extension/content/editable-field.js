/** A contenteditable element. It is only read: nothing is ever put inside it. */

import { boxBefore, contentBox, magnificationOf, rootOf, startsAtLeft } from "./dom.js";
import { BREAK, blockOf, runsFrom } from "./editable-text.js";
import { MAX_CONTEXT, plainSpaces } from "./text.js";

export class EditableField {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  read() {
    const caret = this.#caret();
    if (!caret || caret.parent.closest("pre, code, [data-slantwise=off]")) return null;
    const following = this.#following(caret);
    if (following === "on this line") return null;
    return { text: this.#textBefore(caret), atEnd: following === "nothing", room: Infinity };
  }

  locateCaret() {
    const caret = this.#caret();
    const [run] = caret ? runsFrom(this.element, caret, "backward") : [];
    const parent = run?.node?.parentElement;
    const end = run?.node && boxBefore(run.node, run.end);
    if (!parent || !end) return null;
    const block = blockOf(parent, this.element);
    if (hasTextAfter(parent) || hasTextAfter(block)) return null;
    const magnification = magnificationOf(block);
    const line = contentBox(block, magnification);
    const blockStyle = getComputedStyle(block);
    return {
      x: end.right,
      top: end.top,
      height: end.height,
      lineLeft: line.left,
      lineRight: line.right,
      wraps: blockStyle.getPropertyValue("text-wrap-mode") === "wrap" && startsAtLeft(blockStyle),
      style: getComputedStyle(parent),
      magnification,
    };
  }

  endUndoStep() {
    const caret = this.#caret();
    if (caret) getSelection()?.collapse(caret.node, caret.offset);
  }

  close() {}

  #caret() {
    const root = rootOf(this.element);
    const shadowRoots = root instanceof ShadowRoot ? [root] : [];
    const [range] = getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
    if (!range?.collapsed || !this.element.contains(range.endContainer)) return null;
    const node = range.endContainer;
    const parent = node instanceof Element ? node : node.parentElement;
    return parent && { node, offset: range.endOffset, parent };
  }

  /** @param {import("./editable-text.js").Point} caret */
  #textBefore(caret) {
    let text = "";
    for (const run of runsFrom(this.element, caret, "backward")) {
      // The edges of neighbouring blocks are one line break between them.
      if (run !== BREAK || !text.startsWith("\n")) text = run.text + text;
      if (text.length >= MAX_CONTEXT) return text.slice(-MAX_CONTEXT);
    }
    return text.trimStart();
  }

  /** @param {import("./editable-text.js").Point} caret */
  #following(caret) {
    let lineEnded = false;
    for (const run of runsFrom(this.element, caret, "forward")) {
      const text = plainSpaces(run.text);
      if (text.trim() || run.isObject) {
        return lineEnded || /^ *\n/.test(text) ? "on a later line" : "on this line";
      }
      lineEnded ||= text.includes("\n");
    }
    return "nothing";
  }
}

/**
 * Some editors draw ghost text of their own with `::after`.
 * @param {Element} element
 */
function hasTextAfter(element) {
  return /^".*\p{L}/u.test(getComputedStyle(element, "::after").content);
}

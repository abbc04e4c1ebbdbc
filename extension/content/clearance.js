/**
 * Whether there is room to draw. A hit test knows of every way to be hidden: scrolled away,
 * clipped, or under something else. It is also slow on a large page, so a line that was found
 * clear is taken on trust until `refresh`.
 */

import { rootOf } from "./dom.js";
import { declaresOpenMenu, hasRivalAtCaret } from "./rivals.js";

export class Clearance {
  #element;
  /** @type {Set<number>} The tops of lines that are clear to their end. */
  #clearLines = new Set();
  /** The top of the caret's line, when the page had nothing of its own on offer there. */
  #unrivalledLine = Number.NaN;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {import("./field.js").Caret} caret */
  pageIsSuggesting({ box }) {
    if (declaresOpenMenu(this.#element)) return true;
    if (box.top === this.#unrivalledLine) return false;
    if (hasRivalAtCaret(this.#element, box)) return true;
    this.#unrivalledLine = box.top;
    return false;
  }

  /**
   * @param {DOMRect} box
   * @param {import("./field.js").Caret["line"]} line
   */
  isOpen(box, line) {
    if (box.left < line.left - 1 || box.right > line.right + 1) return false;
    const top = Math.round(box.top);
    if (this.#clearLines.has(top)) return true;
    if (!this.#hitsField(box.right, box, 0.2) || !this.#hitsField(box.right, box, 0.8))
      return false;
    if (this.#hitsField(line.right, box, 0.5)) this.#clearLines.add(top);
    return true;
  }

  refresh() {
    this.#clearLines.clear();
    this.#unrivalledLine = Number.NaN;
  }

  /**
   * @param {number} right
   * @param {DOMRect} box
   * @param {number} depth How far down the box to look, from 0 to 1.
   */
  #hitsField(right, { top, height }, depth) {
    const hit = rootOf(this.#element).elementFromPoint(right - 1, top + depth * height);
    return this.#element.contains(hit) && hit?.localName !== "img";
  }
}

/**
 * Whether there is room to draw. A hit test knows of every way to be hidden: scrolled away,
 * clipped, or under something else. It is also slow on a large page, so what was found of a
 * line is taken on trust until `refresh`.
 */

import { rootOf } from "./dom.js";
import { declaresOpenMenu, hasRivalAtCaret } from "./rivals.js";

export class Clearance {
  #element;
  /** @type {Map<number, boolean>} By their tops, the lines that are all clear or all hidden. */
  #lines = new Map();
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
   * @param {import("./field.js").Caret} caret
   */
  isOpen(box, { line, box: letter }) {
    if (box.left < line.left - 1 || box.right > line.right + 1) return false;
    const top = Math.round(box.top);
    const known = this.#lines.get(top);
    if (known !== undefined) return known;
    // Words that have wrapped start at the line's left, where a float may stand.
    const hasWrapped = box.top > letter.top + letter.height / 2;
    if (hasWrapped && !this.#hitsField(line.left + 2, box, 0.5)) return false;
    const open = [0.2, 0.8].every((depth) => this.#hitsField(box.right, box, depth));
    const farEnd = open ? line.right : line.left + 2;
    if (open === this.#hitsField(farEnd, box, 0.8)) this.#lines.set(top, open);
    return open;
  }

  refresh() {
    this.#lines.clear();
    this.#unrivalledLine = Number.NaN;
  }

  /**
   * @param {number} right
   * @param {DOMRect} box
   * @param {number} depth How far down the box to look, from 0 to 1.
   */
  #hitsField(right, { top, height }, depth) {
    const hit = rootOf(this.#element).elementFromPoint(right - 1, top + depth * height);
    if (!this.#element.contains(hit) || hit?.localName === "img") return false;
    for (let inner = hit; inner && inner !== this.#element; inner = inner.parentElement) {
      if (getComputedStyle(inner).float !== "none") return false;
    }
    return true;
  }
}

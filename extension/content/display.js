/** Decides how much of a suggestion can be shown in one field, and has it drawn. */

import { Clearance } from "./clearance.js";
import { Ghost } from "./ghost.js";

/** Editors that colour text in a layer of their own make the field's text transparent. */
const TRANSPARENT = /^rgba\(.*, 0\)$/;

export class Display {
  #field;
  #clearance;
  /** @type {Ghost | null} */
  #ghost = null;

  /** @param {import("./field.js").Field} field */
  constructor(field) {
    this.#field = field;
    this.#clearance = new Clearance(field.element);
  }

  /**
   * @param {string[]} words
   * @param {import("../shared/bias.js").Bias | null} bias
   * @param {import("./field.js").Reading} reading
   * @returns {string[]} The words that the writer can now see.
   */
  show(words, bias, { room, atEnd }) {
    let length = 0;
    const allowed = words.filter((word) => {
      length += word.length;
      return length <= room;
    });
    const caret = allowed.length > 0 ? this.#field.locateCaret() : null;
    const legible = caret?.look.leftToRight && !TRANSPARENT.test(caret.look.color);
    if (!legible || this.#clearance.pageIsSuggesting(caret)) return this.hide();
    this.#ghost ??= new Ghost();
    const count = this.#ghost.show(allowed, bias, {
      caret,
      // A second line would cover whatever the writer has below.
      mayWrap: caret.look.wraps && atEnd,
      isOpen: (box) => this.#clearance.isOpen(box, caret.line),
    });
    return allowed.slice(0, count);
  }

  /** @returns {string[]} */
  hide() {
    this.#ghost?.hide();
    return [];
  }

  /** Forgets what has been measured. */
  refresh() {
    this.#field.refresh();
    this.#clearance.refresh();
  }

  close() {
    this.#ghost?.close();
    this.#field.close();
  }
}

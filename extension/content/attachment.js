/** The hold on the field that is being typed in. Ending it leaves nothing behind in the page. */

import { Display } from "./display.js";
import { plainSpaces, steadyContext } from "./text.js";

/**
 * @typedef {object} Reactions
 * @property {() => void} changed The text or the caret may have.
 * @property {() => void} moved
 * @property {() => void} interrupted By the pointer or an IME.
 * @property {() => void} left
 */

/** Judging a field is slow, so within a run of typing the verdict stands for this long. */
const VERDICT_MS = 1000;
/** After a pause of this length, nothing that was measured before it is relied on. */
const PAUSE_MS = 1000;

export class Attachment {
  #listeners = new AbortController();
  #markup = new MutationObserver(() => this.doubt());
  #pageSize;
  #judgedAt = performance.now();
  #readAt = performance.now();
  #last = { tail: "", context: "", sent: "" };

  /**
   * @param {import("./field.js").Field} field
   * @param {Reactions} reactions
   */
  constructor(field, { changed, moved, interrupted, left }) {
    this.field = field;
    this.display = new Display(field);
    this.id = idOf(field.element);
    const options = { capture: true, passive: true, signal: this.#listeners.signal };
    const heard = {
      input: changed,
      selectionchange: changed,
      scroll: moved,
      resize: moved,
      pointerdown: interrupted,
      compositionstart: interrupted,
      pagehide: left,
    };
    for (const [type, react] of Object.entries(heard)) addEventListener(type, react, options);
    // A field blurs in the middle of its own removal, when a change to the page would break that.
    for (const target of [field.element, window]) {
      target.addEventListener("blur", () => queueMicrotask(left), options);
    }
    this.#markup.observe(field.element, { attributes: true });
    // Most layout shifts change the size of the page.
    this.#pageSize = new ResizeObserver(() => this.display.hasMoved() && moved());
    this.#pageSize.observe(document.documentElement);
  }

  /** Whether the field can still be taken to be one that may be read. */
  get isTrusted() {
    return performance.now() - this.#judgedAt < VERDICT_MS && this.field.element.isConnected;
  }

  trust() {
    this.#judgedAt = performance.now();
  }

  doubt() {
    this.#judgedAt = -Infinity;
  }

  /** What the field holds, with the text as it is sent. */
  read() {
    const now = performance.now();
    if (now - this.#readAt > PAUSE_MS) this.display.refresh();
    this.#readAt = now;
    const reading = this.field.read();
    if (!reading) return null;
    if (reading.text !== this.#last.tail) {
      const context = steadyContext(reading.text, this.#last.context);
      this.#last = { tail: reading.text, context, sent: plainSpaces(context) };
    }
    return { ...reading, text: this.#last.sent };
  }

  end() {
    this.#listeners.abort();
    this.#markup.disconnect();
    this.#pageSize.disconnect();
    this.display.close();
  }
}

/** @type {WeakMap<HTMLElement, string>} */
const ids = new WeakMap();

/**
 * A name for the server's cache of this field, which tells nothing about the page.
 * @param {HTMLElement} element
 */
function idOf(element) {
  const id = ids.get(element) ?? Array.from(crypto.getRandomValues(new Uint32Array(2))).join("-");
  ids.set(element, id);
  return id;
}

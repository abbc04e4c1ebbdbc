/** Joins one field to the state machine, the keys and the drawing. */

import { Follower } from "./follower.js";
import { Ghost } from "./ghost.js";
import { insertText } from "./insert.js";
import { isTyping, meaningOf } from "./keys.js";
import { pageIsSuggesting } from "./page-menus.js";
import { Suggester } from "./suggester.js";
import { plainSpaces, steadyContext } from "./text.js";

/**
 * @typedef {import("./field.js").Field} Field
 * @typedef {import("./suggester.js").Question & {field: string}} Request
 *
 * @typedef {object} Host What differs between the extension and the start page.
 * @property {() => Field | null} findField The focused field, if it may be read.
 * @property {(request: Request) => Promise<import("./suggester.js").Answer | null>} complete
 * @property {() => import("../shared/timings.js").Timing} timing
 * @property {() => Parameters<typeof meaningOf>[1]} [keys] The writer's choice of keys.
 * @property {(text: string) => void} [onShown] The visible suggestion changed; "" when hidden.
 * @property {() => void} [onTyped] The writer typed one character in an eligible field.
 * @property {(characterCount: number) => void} [onAccepted]
 */

/** A Tab this soon after an accepted word is meant for the next word, not for the next field. */
const DOUBLE_TAB_MS = 300;

export class Assistant {
  #host;
  #suggester;
  #ghost = new Ghost();
  #follower = new Follower(() => this.#draw());
  /** @type {{field: Field, id: string, listeners: AbortController} | null} */
  #active = null;
  #context = "";
  /** @type {string | null} The text before an edit that the field has not yet carried out. */
  #beforeEdit = null;
  #wordsShown = 0;
  #textShown = "";
  #acceptedAt = -Infinity;
  #tabsOwed = 0;
  #swallowedKey = "";

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#suggester = new Suggester({
      ask: (question) => host.complete({ ...question, field: this.#active?.id ?? "" }),
      timing: host.timing,
      onChange: () => this.#onAnswer(),
    });
  }

  /**
   * The host passes on `keydown`, `keyup` and `beforeinput`, before the page sees them.
   * @param {Event} event
   */
  handleEvent(event) {
    if (!event.isTrusted) return;
    if (event.type === "beforeinput") this.#onEdit(/** @type {InputEvent} */ (event));
    if (!(event instanceof KeyboardEvent)) return;
    if (event.type === "keydown") this.#onKeyDown(event);
    // Some dialogs close when Escape comes up.
    else if (event.key === this.#swallowedKey) event.stopImmediatePropagation();
  }

  /** Lets go of the field, and leaves nothing behind in the page. */
  release() {
    this.#dismiss();
    this.#active?.listeners.abort();
    this.#active?.field.close();
    this.#active = null;
    this.#context = "";
  }

  /** Suggests as if the writer had just typed. */
  suggestNow() {
    this.#dismiss();
    this.#attach();
    const text = this.#read()?.text;
    if (text) this.#suggester.typed(text);
  }

  /** @param {InputEvent} event */
  #onEdit(event) {
    if (!isTyping(event)) return this.#dismiss();
    this.#attach();
    this.#tabsOwed = 0;
    this.#acceptedAt = -Infinity;
    this.#beforeEdit = this.#read()?.text ?? "";
    if (this.#active && event.inputType === "insertText") this.#host.onTyped?.();
  }

  /** Asked at every edit, because a field can turn secret while it has the focus. */
  #attach() {
    const field = this.#host.findField();
    if (field?.element === this.#active?.field.element) return;
    this.release();
    if (!field) return;
    const listeners = new AbortController();
    this.#active = { field, id: idOf(field.element), listeners };
    const options = { capture: true, passive: true, signal: listeners.signal };
    for (const type of ["input", "selectionchange", "scroll", "resize"]) {
      addEventListener(type, () => this.#sync(), options);
    }
    addEventListener("pointerdown", () => this.#dismiss(), options);
    addEventListener("compositionstart", () => this.#dismiss(), options);
    addEventListener("pagehide", () => this.release(), options);
    // A field blurs in the middle of its own removal, when a change to the page would break that.
    field.element.addEventListener("blur", () => queueMicrotask(() => this.release()), options);
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    this.#swallowedKey = "";
    const meaning = meaningOf(event, this.#host.keys?.());
    if (meaning === "type" || !this.#active) return;
    if (meaning === "leave" || !this.#act(meaning, event.timeStamp)) return this.#dismiss();
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#swallowedKey = event.key;
  }

  /**
   * @param {"word" | "word-at-end" | "all" | "dismiss"} meaning
   * @param {number} pressedAt
   * @returns {boolean} Whether the key was ours.
   */
  #act(meaning, pressedAt) {
    const doubleTab = meaning === "word" && pressedAt - this.#acceptedAt < DOUBLE_TAB_MS;
    if (!this.#wordsShown && !doubleTab) return false;
    // The field may have changed since the last drawing.
    const reading = this.#draw();
    if (!this.#wordsShown) return doubleTab && this.#holdTab();
    if (meaning === "word-at-end" && !reading?.atEnd) return false;
    this.#acceptedAt = pressedAt;
    if (meaning === "dismiss") this.#dismiss();
    else this.#accept(meaning === "all" ? this.#wordsShown : 1);
    return true;
  }

  /** Keeps a Tab for the word that is on its way, if one is. */
  #holdTab() {
    const { waiting, suggestion } = this.#suggester;
    const held = waiting && !suggestion;
    if (held) this.#tabsOwed += 1;
    return held;
  }

  #onAnswer() {
    if (!this.#tabsOwed) return this.#follower.redrawSoon();
    this.#draw();
    const count = Math.min(this.#tabsOwed, this.#wordsShown);
    this.#tabsOwed -= count;
    if (count) this.#accept(count);
  }

  /** @param {number} count */
  #accept(count) {
    if (!this.#active) return;
    const text = this.#suggester.take(count);
    insertText(this.#active.field, text);
    this.#host.onAccepted?.(text.length);
    this.#follower.redrawSoon();
  }

  #dismiss() {
    this.#suggester.clear();
    this.#follower.stop();
    this.#beforeEdit = null;
    this.#tabsOwed = 0;
    this.#acceptedAt = -Infinity;
    this.#hide();
  }

  #hide() {
    this.#ghost.hide();
    this.#setShown(0);
  }

  /** @param {number} count */
  #setShown(count) {
    this.#wordsShown = count;
    const text = this.#suggester.words.slice(0, count).join("");
    if (text === this.#textShown) return;
    this.#textShown = text;
    this.#host.onShown?.(text);
  }

  #read() {
    const reading = this.#active?.field.read();
    if (!reading) return null;
    this.#context = steadyContext(reading.text, this.#context);
    return { ...reading, text: plainSpaces(this.#context) };
  }

  /** The text or the caret may have changed. Only the writer's own typing brings a suggestion. */
  #sync() {
    if (this.#beforeEdit === null && !this.#suggester.text) return;
    this.#reconcile();
    this.#follower.redrawSoon();
  }

  #reconcile() {
    const reading = this.#read();
    if (this.#beforeEdit !== null && reading?.text === this.#beforeEdit) return null;
    if (reading && this.#beforeEdit !== null) this.#suggester.typed(reading.text);
    else if (reading?.text !== this.#suggester.text) this.#dismiss();
    this.#beforeEdit = null;
    return reading;
  }

  /** Brings the drawing up to date with the field, and returns what the field holds. */
  #draw() {
    const reading = this.#reconcile();
    const field = this.#active?.field;
    const { words, bias } = this.#suggester;
    const caret = reading && words.length > 0 ? field?.locateCaret() : null;
    if (field && reading && caret && !pageIsSuggesting(field.element, caret)) {
      this.#setShown(this.#ghost.show(words, bias, { field, reading, caret }));
    } else {
      this.#hide();
    }
    if (field && words.length > 0) this.#follower.follow(field.element);
    return reading;
  }
}

/** @type {WeakMap<HTMLElement, string>} */
const ids = new WeakMap();

/**
 * A name for the server's cache of this field, which tells nothing about the page.
 * @param {HTMLElement} element
 */
function idOf(element) {
  const id = ids.get(element) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  ids.set(element, id);
  return id;
}

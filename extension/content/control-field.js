/** A textarea or a text input. */

import {
  boxBefore,
  contentBox,
  copyTextStyle,
  magnificationOf,
  startsAtLeft,
  styled,
} from "./dom.js";
import { Layer } from "./layer.js";
import { MAX_CONTEXT } from "./text.js";

const LINE_STYLES = [
  "white-space",
  "overflow-wrap",
  "word-break",
  "tab-size",
  "text-align",
  "text-indent",
];

export class ControlField {
  /** @type {Mirror | null} */
  #mirror = null;

  /** @param {HTMLInputElement | HTMLTextAreaElement} element */
  constructor(element) {
    this.element = element;
  }

  read() {
    const { selectionStart: caret, selectionEnd, maxLength } = this.element;
    if (caret === null || caret !== selectionEnd || !this.element.matches(":focus")) return null;
    const { value } = this.element;
    if (caret < value.length && value[caret] !== "\n") return null;
    const text = value.slice(Math.max(caret - MAX_CONTEXT, 0), caret);
    // A lone word in a one-line input may be a secret that nothing has marked as one.
    if (this.element instanceof HTMLInputElement && !/\p{L}{2}[,:;]? |\b[AI] /u.test(text))
      return null;
    const room = maxLength < 0 ? Infinity : maxLength - value.length;
    return { text, atEnd: caret === value.length, room };
  }

  locateCaret() {
    const { element } = this;
    const style = getComputedStyle(element);
    const magnification = magnificationOf(element);
    const { zoom, scale } = magnification;
    const content = contentBox(element, magnification);
    this.#mirror ??= new Mirror();
    const end = this.#mirror.measure(element, style, {
      width: (content.right - content.left) / (zoom * scale),
      height: (content.bottom - content.top) / (zoom * scale),
      zoom,
    });
    if (!end) return null;
    return {
      x: content.left + (end.right - element.scrollLeft * zoom) * scale,
      top: content.top + (end.top - element.scrollTop * zoom) * scale,
      height: end.height * scale,
      lineLeft: content.left,
      lineRight: content.right,
      wraps:
        element instanceof HTMLTextAreaElement &&
        style.getPropertyValue("text-wrap-mode") === "wrap" &&
        startsAtLeft(style),
      style,
      magnification,
    };
  }

  endUndoStep() {
    const { selectionStart, selectionEnd } = this.element;
    this.element.setSelectionRange(selectionStart, selectionEnd);
  }

  close() {
    this.#mirror?.close();
  }
}

/** A control does not tell where its caret is, so its text is laid out again, unseen. */
class Mirror {
  #layer = new Layer("visibility: hidden; contain: strict");
  // Two blocks, so that a key lays out only its own paragraph again.
  #earlier = new Text();
  #current = new Text();

  constructor() {
    for (const text of [this.#earlier, this.#current]) {
      this.#layer.box.appendChild(styled("div", "")).append(text);
    }
  }

  /**
   * The box of the letter before the caret, from the corner of the control's content.
   * @param {HTMLInputElement | HTMLTextAreaElement} control
   * @param {CSSStyleDeclaration} style
   * @param {{width: number, height: number, zoom: number}} size
   */
  measure(control, style, { width, height, zoom }) {
    const { box } = this.#layer;
    copyTextStyle(style, box, LINE_STYLES);
    // In pixels, a unitless height rounds the other way, which adds up over many lines.
    box.style.lineHeight = String(control.computedStyleMap().get("line-height"));
    Object.assign(box.style, { width: `${width}px`, height: `${height}px` });
    if (control instanceof HTMLInputElement) {
      Object.assign(box.style, { whiteSpace: "pre", alignContent: "unsafe center" });
    }
    const text = control.value.slice(0, control.selectionEnd ?? 0);
    const earlier = text.slice(0, text.lastIndexOf("\n") + 1);
    if (this.#earlier.data !== earlier) this.#earlier.data = earlier;
    this.#current.data = text.slice(earlier.length);
    this.#layer.open(zoom);
    const end = boxBefore(this.#current, this.#current.length);
    const corner = box.getBoundingClientRect();
    return end && new DOMRect(end.x - corner.x, end.y - corner.y, end.width, end.height);
  }

  close() {
    this.#layer.close();
  }
}

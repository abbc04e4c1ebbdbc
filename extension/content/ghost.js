/** Draws a suggestion where typed text would go. */

import { BIASES } from "../shared/bias.js";
import { copyTextStyle, rootOf, styled } from "./dom.js";
import { Layer } from "./layer.js";

/**
 * @typedef {object} Place
 * @property {import("./field.js").Field} field
 * @property {import("./field.js").Reading} reading
 * @property {import("./field.js").Caret} caret
 */

const WORD_OPACITY = 0.56;
const PHRASE_OPACITY = 0.41;

export class Ghost {
  /** @type {Layer | null} */
  #layer = null;

  /**
   * Draws as many of `words` as can be seen whole, and returns how many that is.
   * @param {string[]} words
   * @param {import("../shared/bias.js").Bias | null} bias
   * @param {Place} place
   */
  show(words, bias, place) {
    this.#layer ??= new Layer("transform-origin: 0 0; pointer-events: none");
    const spans = words.map(wordSpan);
    layOut(this.#layer, spans, place);
    const count = countThatFit(spans, place);
    for (const span of spans.slice(count)) span.remove();
    if (count === 0) this.hide();
    else if (bias) this.#layer.box.append(biasMark(bias));
    return count;
  }

  hide() {
    this.#layer?.close();
  }
}

/**
 * @param {string} word
 * @param {number} index
 */
function wordSpan(word, index) {
  const span = styled("span", `opacity: ${index === 0 ? WORD_OPACITY : PHRASE_OPACITY}`, word);
  span.className = "word";
  return span;
}

/** @param {import("../shared/bias.js").Bias} bias */
function biasMark(bias) {
  const { sign, color } = BIASES[bias];
  const mark = styled(
    "span",
    `position: absolute; width: 12px; margin: calc(0.5lh - 6px) 0 0 4px; line-height: inherit`,
  );
  const disc = `display: block; border-radius: 50%; background: ${color}; color: white;
    font: 700 11px/12px Arial, sans-serif; letter-spacing: 0; text-align: center`;
  mark.append(styled("span", disc, sign));
  mark.className = "bias";
  return mark;
}

/**
 * The box is as wide as the field's line, and an empty lead-in stands for the text so far.
 * @param {Layer} layer
 * @param {HTMLElement[]} spans
 * @param {Place} place
 */
function layOut(layer, spans, { caret, reading }) {
  const { box } = layer;
  const { zoom, scale } = caret.magnification;
  const indent = Math.max(caret.x - caret.lineLeft, 0) / (zoom * scale);
  const leadIn = styled("span", `padding-left: ${indent}px; letter-spacing: 0`, "\u200b");
  copyTextStyle(caret.style, box, ["color"]);
  Object.assign(box.style, {
    width: `${(caret.lineRight - caret.lineLeft) / (zoom * scale)}px`,
    // A second line would cover whatever the writer has below.
    whiteSpace: caret.wraps && reading.atEnd ? "pre-wrap" : "pre",
    transform: `scale(${scale})`,
    left: "0",
    top: "0",
  });
  box.replaceChildren(leadIn, ...spans);
  layer.open(zoom);
  const start = leadIn.getBoundingClientRect();
  box.style.left = `${(caret.x - start.right) / zoom}px`;
  box.style.top = `${(caret.top - start.top) / zoom}px`;
}

/**
 * @param {HTMLElement[]} spans
 * @param {Place} place
 */
function countThatFit(spans, { field, reading, caret }) {
  const { direction, writingMode } = caret.style;
  // In these, more text would not appear to the right of the caret.
  if (direction !== "ltr" || writingMode !== "horizontal-tb") return 0;
  let room = reading.room;
  const boxes = [];
  for (const span of spans) {
    room -= span.textContent.length;
    const box = [...span.getClientRects()].at(-1);
    if (room < 0 || !box || box.left < caret.lineLeft - 1 || box.right > caret.lineRight + 1) break;
    boxes.push(box);
  }
  // Hit tests are slow on large pages, so the words between two visible ones are taken on trust.
  if (boxes.length === 0 || !isOpenSpace(field.element, boxes[0])) return 0;
  return 1 + boxes.findLastIndex((box, index) => index === 0 || isOpenSpace(field.element, box));
}

/**
 * A hit test knows of every way to be hidden: scrolled away, clipped, or under something else.
 * @param {HTMLElement} element
 * @param {DOMRect} box
 */
function isOpenSpace(element, box) {
  return [0.2, 0.8].every((depth) => {
    const hit = rootOf(element).elementFromPoint(box.right - 1, box.top + depth * box.height);
    return element.contains(hit) && hit?.localName !== "img";
  });
}

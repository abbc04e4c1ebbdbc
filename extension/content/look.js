/** How text looks at the caret. Reading styles is slow, so the result is kept between keys. */

import { wrappersOf } from "./dom.js";

/**
 * @typedef {object} Look
 * @property {string} font Declarations that give other text the same shape.
 * @property {string} color
 * @property {string} filter What a dark theme that inverts the page does to the colour.
 * @property {number} zoom CSS zoom.
 * @property {number} scale Transforms, on top of the zoom.
 * @property {boolean} wraps Whether more text would go on from the left of the next line.
 * @property {boolean} leftToRight Whether more text would appear to the right of the caret.
 * @property {Record<"left" | "right" | "top" | "bottom", number>} inset From the block's edges to
 *   its text, in the viewport's pixels.
 */

const FONT = [
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
  "font-stretch",
  "font-variant",
  "font-kerning",
  "font-feature-settings",
  "font-variation-settings",
  "font-optical-sizing",
  "font-size-adjust",
  "letter-spacing",
  "word-spacing",
  "line-height",
  "text-transform",
  "text-rendering",
  "-webkit-font-smoothing",
];

/**
 * @param {HTMLElement} parent The element whose style typed text would take.
 * @param {HTMLElement} block The element whose lines it would stand in.
 * @returns {Look}
 */
export function lookOf(parent, block) {
  const [style, blockStyle] = [getComputedStyle(parent), getComputedStyle(block)];
  const zoom = block.currentCSSZoom;
  const painted = block.getBoundingClientRect().width / zoom;
  // offsetWidth is rounded, so a difference of under a pixel is no transform.
  const scale = Math.abs(painted - block.offsetWidth) < 1 ? 1 : painted / block.offsetWidth;
  return {
    font: declarations(style, FONT),
    color: style.color,
    filter: inversionsOf(parent).join(" ") || "none",
    zoom,
    scale,
    wraps:
      !(block instanceof HTMLInputElement) &&
      blockStyle.getPropertyValue("text-wrap-mode") === "wrap" &&
      ["start", "left", "justify"].includes(blockStyle.textAlign),
    leftToRight: style.direction === "ltr" && style.writingMode === "horizontal-tb",
    inset: insetOf(block, blockStyle, zoom * scale),
  };
}

/**
 * The top layer escapes every filter but the root's.
 * @param {Element} element
 */
function inversionsOf(element) {
  const around = new Set([element, ...wrappersOf(element, Infinity), document.body]);
  const filters = Array.from(around, (each) => getComputedStyle(each).filter);
  return filters.filter((filter) => filter.includes("invert"));
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string[]} names
 */
export function declarations(style, names) {
  return names.map((name) => `${name}: ${style.getPropertyValue(name)};`).join("");
}

/**
 * Where a block's text may stand now, in the viewport's pixels.
 * @param {HTMLElement} block
 * @param {Look} look
 */
export function contentBox(block, { inset }) {
  const { left, right, top, bottom } = block.getBoundingClientRect();
  return {
    left: left + inset.left,
    right: right - inset.right,
    top: top + inset.top,
    bottom: bottom - inset.bottom,
  };
}

/**
 * @param {HTMLElement} block
 * @param {CSSStyleDeclaration} style
 * @param {number} factor
 */
function insetOf(block, style, factor) {
  /** @param {string} name */
  const length = (name) => Number.parseFloat(style.getPropertyValue(name));
  /** @param {string} side */
  const edge = (side) => length(`border-${side}-width`) + length(`padding-${side}`);
  const borders = length("border-left-width") + length("border-right-width");
  const gutter = block.offsetWidth - block.clientWidth - borders;
  // Firefox leaves an input's padding out of its clientWidth.
  const scrollbar = gutter > 2 && !(block instanceof HTMLInputElement) ? gutter : 0;
  return {
    left: edge("left") * factor,
    right: (edge("right") + scrollbar) * factor,
    top: edge("top") * factor,
    bottom: edge("bottom") * factor,
  };
}

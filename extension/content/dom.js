/** Small DOM helpers that see through shadow roots, zoom and transforms. */

/** @typedef {{zoom: number, scale: number}} Magnification CSS zoom, and transforms on top of it. */

const TEXT_STYLES = [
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

export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element instanceof HTMLElement ? element : null;
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextControl(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** @param {Node} node */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}

/**
 * `closest`, on through shadow hosts and same-origin frames.
 * @param {Element} element
 * @param {string} selector
 * @returns {boolean}
 */
export function isInside(element, selector) {
  if (element.closest(selector)) return true;
  const root = rootOf(element);
  const outer = "host" in root ? root.host : root.defaultView?.frameElement;
  return outer ? isInside(outer, selector) : false;
}

/**
 * @param {HTMLElement} element
 * @returns {Magnification}
 */
export function magnificationOf(element) {
  const zoom = element.currentCSSZoom;
  const painted = element.getBoundingClientRect().width / zoom;
  // offsetWidth is rounded, so a difference of under a pixel is no transform.
  const scale = Math.abs(painted - element.offsetWidth) < 1 ? 1 : painted / element.offsetWidth;
  return { zoom, scale };
}

/**
 * Where an element's text may stand, in the viewport's pixels.
 * @param {HTMLElement} element
 * @param {Magnification} magnification
 */
export function contentBox(element, { zoom, scale }) {
  const style = getComputedStyle(element);
  /** @param {string} side */
  const border = (side) => Number.parseFloat(style.getPropertyValue(`border-${side}-width`));
  /** @param {string} side */
  const inset = (side) =>
    border(side) + Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  const gutter = element.offsetWidth - element.clientWidth - border("left") - border("right");
  const scrollbar = gutter > 2 ? gutter : 0;
  const outer = element.getBoundingClientRect();
  const factor = zoom * scale;
  return {
    left: outer.left + inset("left") * factor,
    right: outer.right - (inset("right") + scrollbar) * factor,
    top: outer.top + inset("top") * factor,
    bottom: outer.bottom - inset("bottom") * factor,
  };
}

/**
 * The box of the character that ends at `offset`.
 * @param {Text} node
 * @param {number} offset
 */
export function boxBefore(node, offset) {
  const range = new Range();
  range.setStart(node, Math.max(offset - 1, 0));
  range.setEnd(node, offset);
  const boxes = [...range.getClientRects()];
  return boxes.findLast((box) => box.width > 0) ?? boxes.at(-1) ?? null;
}

/** @param {CSSStyleDeclaration} style */
export function startsAtLeft(style) {
  return ["start", "left", "justify"].includes(style.textAlign);
}

/**
 * Makes text in `target` take the same shape as text in the style `source`.
 * @param {CSSStyleDeclaration} source
 * @param {HTMLElement} target
 * @param {string[]} [more] Further properties to copy.
 */
export function copyTextStyle(source, target, more = []) {
  for (const name of [...TEXT_STYLES, ...more]) {
    target.style.setProperty(name, source.getPropertyValue(name));
  }
}

/**
 * Styles go through the CSSOM, which a page's Content Security Policy does not restrict.
 * @param {string} tag
 * @param {string} css
 * @param {string} [text]
 */
export function styled(tag, css, text = "") {
  const element = document.createElement(tag);
  element.style.cssText = css;
  element.textContent = text;
  return element;
}

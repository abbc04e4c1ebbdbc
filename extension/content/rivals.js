/** Tells when the page is offering completions of its own. The keys are then the page's. */

import { boxBefore, isTextControl, rootOf, wrappersOf } from "./dom.js";

const MENU = "[role=listbox], [role=menu]";
const MENU_ITEM = "[role=option], [role=menuitem], li";
/** A larger list is part of the layout, like the messages above a chat box. */
const MAX_MENU_SIZE = 450;
/** Where menus open, in line heights from the top of the caret: below it and above it. */
const PROBES = [2, -1];

/** How many elements around a field may hold its ghost text, and how many children each has. */
const WRAPPERS = 3;
const MAX_NEIGHBOURS = 8;

/**
 * What the field itself says. This is quick enough to ask at every key.
 * @param {HTMLElement} field
 */
export function declaresOpenMenu(field) {
  if (field.ariaExpanded === "true" || field.getAttribute("aria-activedescendant")) return true;
  return field.ariaControlsElements?.some(isOpenMenu) ?? false;
}

/**
 * @param {HTMLElement} field
 * @param {DOMRect} letter The box of the last letter before the caret.
 */
export function hasRivalAtCaret(field, letter) {
  const { right, top, height } = letter;
  const hasMenu = PROBES.some((down) => {
    const hit = rootOf(field).elementFromPoint(right + height / 2, top + down * height);
    return isInFloatingList(hit, field);
  });
  return hasMenu || neighboursOf(field).some((other) => showsGhostText(other, field, letter));
}

/** @param {Element} field */
function neighboursOf(field) {
  return [field, ...wrappersOf(field, WRAPPERS - 1)].flatMap((inner) => {
    const all = inner.parentNode?.children ?? [];
    return all.length > MAX_NEIGHBOURS ? [] : Array.from(all).filter((other) => other !== inner);
  });
}

/**
 * A page draws ghost text in an element that lies over or under the field: a copy of the control
 * with a longer value, or text that ends on the caret's line, past the caret.
 * @param {Element} other
 * @param {HTMLElement} field
 * @param {DOMRect} letter
 */
function showsGhostText(other, field, letter) {
  const middle = letter.top + letter.height / 2;
  /** @param {DOMRect} box */
  const isPastCaret = (box) =>
    box.top < middle && middle < box.bottom && box.right > letter.right + 2;
  const place = other.getBoundingClientRect();
  if (!isPastCaret(place) || place.left > letter.right + letter.height) return false;
  if (isTextControl(other) && isTextControl(field)) {
    const copy = other.value || other.placeholder;
    return (
      isVisible(other) &&
      copy.startsWith(field.value) &&
      /\p{L}/u.test(copy.slice(field.value.length))
    );
  }
  const texts = document.createTreeWalker(other, NodeFilter.SHOW_TEXT);
  let text = /** @type {Text | null} */ (texts.lastChild());
  while (text && !text.data.trim()) text = /** @type {Text | null} */ (texts.previousNode());
  if (!text?.parentElement || !isVisible(text.parentElement) || !/\p{L}/u.test(text.data))
    return false;
  const end = boxBefore(text, text.data.trimEnd().length);
  const start = boxBefore(text, 1);
  return Boolean(end && start && isPastCaret(end) && start.left < letter.right + letter.height);
}

/** @param {Element} element */
function isVisible(element) {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** @param {Element} element */
function isOpenMenu(element) {
  return element.matches(MENU) && isVisible(element) && element.querySelector(MENU_ITEM) !== null;
}

/**
 * Many mention menus carry no ARIA: they are a list that floats by the caret.
 * @param {Element | null} hit
 * @param {HTMLElement} field
 */
function isInFloatingList(hit, field) {
  if (field.contains(hit)) return false;
  for (let element = hit; element && !element.contains(field); element = element.parentElement) {
    if (!["absolute", "fixed"].includes(getComputedStyle(element).position)) continue;
    const { width, height } = element.getBoundingClientRect();
    const menuSized = Math.max(width, height) <= MAX_MENU_SIZE;
    if (element.matches(MENU) || (menuSized && element.querySelector(MENU_ITEM))) return true;
  }
  return false;
}

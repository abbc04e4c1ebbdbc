/** Tells when the page is offering completions of its own. The keys are then the page's. */

import { rootOf } from "./dom.js";

const MENU = "[role=listbox], [role=menu]";
const MENU_ITEM = "[role=option], [role=menuitem], li";
/** A larger list is part of the layout, like the messages above a chat box. */
const MAX_MENU_SIZE = 450;
/** Where menus open, in line heights from the top of the caret: below it and above it. */
const PROBES = [2, -1];

/**
 * @param {HTMLElement} field
 * @param {import("./field.js").Caret} caret
 */
export function pageIsSuggesting(field, { x, top, height }) {
  if (field.ariaExpanded === "true" || field.getAttribute("aria-activedescendant")) return true;
  if (field.ariaControlsElements?.some(isOpenMenu)) return true;
  return PROBES.some((down) => {
    const hit = rootOf(field).elementFromPoint(x + height / 2, top + down * height);
    return isInFloatingList(hit, field);
  });
}

/** @param {Element} element */
function isOpenMenu(element) {
  return (
    element.matches(MENU) &&
    element.checkVisibility({ visibilityProperty: true }) &&
    element.querySelector(MENU_ITEM) !== null
  );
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

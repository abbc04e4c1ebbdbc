/** The words that a page puts beside a field to say what belongs in it. */

import { isSmall, isTextControl, wrappersOf } from "./dom.js";

const MAX_LABEL_LENGTH = 200;
/** Longer text before a field is the page's content, not the field's caption. */
const MAX_CAPTION_LENGTH = 40;
const NO_CAPTION = "input, textarea, select, button, [contenteditable], script, style";

/** @param {HTMLElement} field */
export function labelsOf(field) {
  const labels = [
    ...((isTextControl(field) && field.labels) || []),
    ...(field.ariaLabelledByElements ?? []),
  ];
  const descriptions = (field instanceof HTMLInputElement && field.ariaDescribedByElements) || [];
  const texts = [...labels, ...descriptions].map((label) => textAround(field, label));
  return labels.length > 0 ? texts : [...texts, captionOf(field)];
}

/**
 * A label may hold its field, whose text is no part of it.
 * @param {HTMLElement} field
 * @param {Element} label
 */
function textAround(field, label) {
  const parts = label === field ? [] : Array.from(label.childNodes);
  const texts = parts.map((part) => (part.contains(field) ? "" : part.textContent));
  return texts.join(" ").slice(0, MAX_LABEL_LENGTH);
}

/**
 * Many forms tie no label to a field: it just stands before the field, or before its wrapper.
 * @param {HTMLElement} field
 */
function captionOf(field) {
  const before = [field, ...wrappersOf(field, 2)].map(nodeBefore).find(Boolean);
  const text = before && mayBeCaption(before) ? (before.textContent ?? "").trim() : "";
  return text.length <= MAX_CAPTION_LENGTH ? text : "";
}

/** @param {Node} node */
function mayBeCaption(node) {
  if (!(node instanceof Element)) return true;
  return isSmall(node) && !node.matches(NO_CAPTION) && !node.querySelector(NO_CAPTION);
}

/**
 * @param {Node} node
 * @returns {Node | null}
 */
function nodeBefore({ previousSibling: before }) {
  const isBlank =
    before instanceof Comment ||
    before instanceof HTMLBRElement ||
    (before instanceof Text && !before.data.trim());
  return isBlank ? nodeBefore(before) : before;
}

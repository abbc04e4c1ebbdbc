/** May this field be read? Decided from its markup alone, never from its value. */

import { isInside, isTextControl } from "./dom.js";
import { hintsForbid } from "./hints.js";

const MIN_INPUT_WIDTH = 300;
const MIN_INPUT_LENGTH = 40;
/** Terminals and canvas editors take their keys through a textarea smaller than this. */
const MIN_TEXTAREA_WIDTH = 40;

const LEFT_ALONE = [
  "[data-slantwise=off]",
  "search, [role=search]",
  ".cm-editor, .CodeMirror, .monaco-editor, .ace_editor, .xterm",
].join();
const HAS_OWN_COMPLETIONS =
  "[role=searchbox], [aria-autocomplete=inline], [aria-autocomplete=both], input[list], input[role=combobox]";
const HINT_ATTRIBUTES = ["name", "id", "aria-label", "placeholder", "aria-placeholder", "title"];

/** @param {HTMLElement} element */
export function mayRead(element) {
  return (
    takesProse(element) &&
    !isMasked(element) &&
    !asksForData(element) &&
    !element.matches(HAS_OWN_COMPLETIONS) &&
    !isInside(element, LEFT_ALONE) &&
    !hintsForbid(hintsOf(element), { oneLine: element instanceof HTMLInputElement })
  );
}

/** @param {HTMLElement} element */
function takesProse(element) {
  if (!isTextControl(element)) return element.isContentEditable;
  if (element.readOnly) return false;
  if (element instanceof HTMLTextAreaElement) return element.offsetWidth >= MIN_TEXTAREA_WIDTH;
  return (
    element.type === "text" &&
    element.offsetWidth >= MIN_INPUT_WIDTH &&
    !element.pattern &&
    (element.maxLength < 0 || element.maxLength >= MIN_INPUT_LENGTH)
  );
}

/** @param {HTMLElement} element */
function isMasked(element) {
  return /disc|circle|square/.test(
    getComputedStyle(element).getPropertyValue("-webkit-text-security"),
  );
}

/**
 * Every `autocomplete` token but "on" and "off" names personal data or a secret.
 * @param {HTMLElement} element
 */
function asksForData(element) {
  const autocomplete = element.getAttribute("autocomplete")?.trim().toLowerCase() ?? "";
  return !["", "on", "off"].includes(autocomplete) || !["", "text"].includes(element.inputMode);
}

/** @param {HTMLElement} element */
function hintsOf(element) {
  const labels = [
    ...((isTextControl(element) && element.labels) || []),
    ...(element.ariaLabelledByElements ?? []),
  ];
  return [
    ...HINT_ATTRIBUTES.map((name) => element.getAttribute(name) ?? ""),
    ...labels.filter((label) => label !== element).map((label) => label.textContent.slice(0, 200)),
  ];
}

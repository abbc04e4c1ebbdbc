/** Signs that a field holds a secret, beyond its own name and label. */

import { isSmall, rootOf, wrappersOf } from "./dom.js";
import { hintsAtReveal, hintsAtSecret } from "./hints.js";

/** How far out from an input its "show password" button or its caption may stand. */
const WRAPPERS = 3;
const SWITCHES = "button, [role=button], [role=switch], label";

/** @param {HTMLElement} element */
export function mayHoldSecret(element) {
  const legend = element.closest("fieldset")?.querySelector("legend")?.textContent ?? "";
  if (isMasked(element) || hintsAtSecret([legend, ...markingsOf(element)])) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  const root = rootOf(element);
  // A change of `type` inside a closed root cannot be seen from outside.
  if (root instanceof ShadowRoot && root.mode === "closed") return true;
  const wrappers = wrappersOf(element, WRAPPERS).filter(isSmall);
  return (
    hintsAtSecret(wrappers.flatMap(markingsOf)) ||
    wrappers.some(holdsPasswordParts) ||
    Boolean(element.form?.querySelector("input[type=password]"))
  );
}

/** @param {HTMLElement} element */
function isMasked(element) {
  const style = getComputedStyle(element);
  return (
    /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security")) ||
    /password|text-security/i.test(style.fontFamily)
  );
}

/** @param {Element} element */
function markingsOf(element) {
  return ["class", "id", "data-testid"].map((name) => element.getAttribute(name) ?? "");
}

/**
 * A page may reveal a password in a new input, which has never had the type.
 * @param {Element} wrapper
 */
function holdsPasswordParts(wrapper) {
  const inside = wrapper.shadowRoot ?? wrapper;
  const switches = Array.from(inside.querySelectorAll(SWITCHES));
  return (
    inside.querySelector("input[type=password]") !== null ||
    hintsAtReveal(switches.flatMap((control) => [control.textContent, control.ariaLabel ?? ""]))
  );
}

/** Ties form controls to the settings that their `name`s name. Each change is saved at once. */

import { changeSettings, watchSettings } from "../shared/settings.js";
import { byId, element } from "./widgets.js";

/** @param {string} selector */
export function bindControls(selector) {
  const controls = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
  for (const control of controls) {
    // Saved as they are typed, numbers are not lost when the tab is closed.
    control.addEventListener("input", () => save(control));
  }
  return watchSettings((settings) => {
    for (const control of controls) show(control, Reflect.get(settings, control.name));
  });
}

/**
 * The browser has the last word on the shortcut: the writer may have changed or removed it.
 * @param {HTMLElement} target
 * @param {string} ifNone
 */
export async function showPauseShortcut(target, ifNone) {
  const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === "pause")?.shortcut;
  target.replaceChildren(shortcut ? element("kbd", {}, shortcut) : ifNone);
}

/** @param {HTMLInputElement} control */
function save(control) {
  const { name, type, checked, value, valueAsNumber, validity } = control;
  const chosen = { checkbox: checked, number: valueAsNumber }[type] ?? value;
  const change = validity.valid ? { [name]: chosen } : {};
  changeSettings((settings) => {
    if (type === "number") showProblem(control, Reflect.get(settings, name));
    return change;
  });
}

/**
 * @param {HTMLInputElement} control
 * @param {number} inForce
 */
function showProblem(control, inForce) {
  const { name, min, max, validity } = control;
  control.ariaInvalid = String(!validity.valid);
  byId(`${name}-problem`).textContent = validity.valid
    ? ""
    : `Enter a whole number from ${min} to ${max}. Until then it is ${inForce}.`;
}

/**
 * @param {HTMLInputElement} control
 * @param {unknown} value
 */
function show(control, value) {
  if (control.type === "radio") control.checked = control.value === value;
  else if (control.type === "checkbox") control.checked = Boolean(value);
  else if (!control.matches(":focus, [aria-invalid=true]")) control.value = String(value);
}

/** Shows the chosen model's bias, and a pause, on the toolbar button. */

import { BIASES, biasOf } from "../shared/bias.js";

const NO_BIAS = { sign: "", color: "#57606f", label: "" };

/** @param {import("../shared/settings.js").Settings} settings */
export function showBadge({ model, bias, paused }) {
  const mark = biasOf({ name: model, bias });
  const { sign, color, label } = mark ? BIASES[mark] : NO_BIAS;
  const title = [paused ? "Slantwise (paused)" : "Slantwise", label].filter(Boolean).join(": ");
  return Promise.all([
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: "white" }),
    chrome.action.setTitle({ title }),
    chrome.action.setBadgeText({ text: paused ? `${sign}off` : sign }),
  ]);
}

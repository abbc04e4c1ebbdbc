/** Shows the chosen model's bias on the toolbar button. */

import { BIASES } from "../shared/bias.js";
import { loadSettings } from "../shared/settings.js";

export async function showBadge() {
  const { bias } = await loadSettings();
  const look = bias && BIASES[bias];
  if (look) {
    await chrome.action.setBadgeBackgroundColor({ color: look.color });
    await chrome.action.setBadgeTextColor({ color: "white" });
  }
  await chrome.action.setTitle({ title: look ? `Slantwise: ${look.label}` : "Slantwise" });
  await chrome.action.setBadgeText({ text: look?.sign ?? "" });
}

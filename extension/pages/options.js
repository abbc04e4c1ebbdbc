/** The options page. */

import { watchSettings } from "../shared/settings.js";
import { bindControls, showPauseShortcut } from "./controls.js";
import { showKeyChoices } from "./key-choices.js";
import { showSiteRules } from "./site-rules.js";
import { byId } from "./widgets.js";

/** @param {import("../shared/settings.js").Settings} settings */
async function showWhatApplies({ timing, privateWindows }) {
  byId("own-timing").hidden = timing !== "own";
  byId("eagerness").toggleAttribute("disabled", timing === "paper");
  byId("no-gate").hidden = timing !== "paper";
  const allowed = await chrome.extension.isAllowedIncognitoAccess();
  byId("private-barred").hidden = !privateWindows || allowed;
}

await Promise.all([
  bindControls("input[name]"),
  watchSettings(showWhatApplies),
  showKeyChoices(),
  showSiteRules(),
  showPauseShortcut(byId("shortcut"), "No shortcut"),
]);
document.body.ariaBusy = "false";

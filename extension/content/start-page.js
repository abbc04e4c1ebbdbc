/** On a server's start page: sets pairing going, and tells the page how it stands. */

import { askBackground } from "../shared/messages.js";

export async function greet() {
  chrome.runtime.onMessage.addListener((message) => {
    if (message.type === "pairing") show(message.standing);
  });
  // The message is empty: the background takes the link from the browser's record of this tab.
  show(await askBackground("visit"));
}

/** @param {import("../background/pairing.js").Standing} standing */
function show(standing) {
  document.documentElement.dataset.extension = standing;
}

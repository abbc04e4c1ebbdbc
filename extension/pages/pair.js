/** Asks the writer before text may go to another server. No web page can open or frame this one. */

import { askBackground } from "../shared/messages.js";
import { byId, command, say } from "./widgets.js";

const { origin, code, tab } = Object.fromEntries(new URLSearchParams(location.search));
const { port } = new URL(origin);

/** @param {boolean} agreed */
async function answer(agreed) {
  byId("yes").toggleAttribute("disabled", true);
  const standing = await askBackground("answerPairing", { origin, code, tab: Number(tab), agreed });
  if (standing === "expired") {
    say(
      byId("outcome"),
      `This link is used up or too old. Run ${command("pair", port)} for a new one.`,
    );
  } else if (standing === "unreachable") {
    say(byId("outcome"), `No Slantwise server answered. Run ${command("serve", port)}.`);
  } else {
    const own = await chrome.tabs.getCurrent();
    if (own?.id) await chrome.tabs.remove(own.id);
  }
}

byId("origin").textContent = origin;
byId("yes").onclick = () => answer(true);
byId("no").onclick = () => answer(false);

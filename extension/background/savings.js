/** The running totals behind "keystrokes saved": no text, no sites, no times. */

import { NO_COUNTS } from "../shared/counts.js";
import { readVault, updateVault } from "./vault.js";

/** @typedef {import("../shared/counts.js").Counts} Counts */

export async function readCounts() {
  return (await readVault()).counts ?? NO_COUNTS;
}

/**
 * @param {Counts} more
 * @param {chrome.runtime.MessageSender} sender
 */
export async function addCounts({ typed, accepts, accepted }, { tab }) {
  const sound = [typed, accepts, accepted].every((n) => Number.isSafeInteger(n) && n >= 0);
  if (!sound || tab?.incognito) return;
  await changeCounts((counts) => ({
    typed: counts.typed + typed,
    accepts: counts.accepts + accepts,
    accepted: counts.accepted + accepted,
  }));
}

export function resetCounts() {
  return changeCounts(() => NO_COUNTS);
}

/** @param {(counts: Counts) => Counts} change */
function changeCounts(change) {
  return navigator.locks.request("counts", async () =>
    updateVault({ counts: change(await readCounts()) }),
  );
}

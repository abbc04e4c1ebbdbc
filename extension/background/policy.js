/** Where suggestions are allowed, judged from the browser's record of who is asking. */

import { siteOf } from "../shared/settings.js";
import { TIMINGS } from "../shared/timings.js";

/** @typedef {{enabled: boolean, timing: import("../shared/timings.js").Timing}} Policy */

/**
 * A frame is off if its own site is, or the site of the tab that it is in.
 * @param {chrome.runtime.MessageSender} sender
 * @param {import("../shared/settings.js").Settings} settings
 * @returns {Policy}
 */
export function policyFor({ tab, origin }, { offSites, timing }) {
  const sites = [siteOf(tab?.url), siteOf(origin)];
  const switchedOff = offSites.some((site) => sites.includes(site));
  return { enabled: tab !== undefined && !tab.incognito && !switchedOff, timing: TIMINGS[timing] };
}

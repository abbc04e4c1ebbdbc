/** The three numbers from which keystrokes saved are worked out. */

/**
 * @typedef {object} Counts
 * @property {number} typed Keys that typed a character.
 * @property {number} accepts Keys that took a suggestion.
 * @property {number} accepted The characters that those put in.
 */

/** @type {Readonly<Counts>} */
export const NO_COUNTS = { typed: 0, accepts: 0, accepted: 0 };

/**
 * The keys saved, and their share of those that the same writing would have taken unaided.
 * @param {Counts} counts
 */
export function savingsOf({ typed, accepts, accepted }) {
  const saved = accepted - accepts;
  return { saved, share: saved && saved / (typed + accepted) };
}

/** The earliest that a word and a phrase may show, in milliseconds after the last key. */

/** @typedef {{word: number, phrase: number}} Timing */

export const TIMINGS = {
  everyday: { word: 0, phrase: 0 },
  paper: { word: 250, phrase: 500 },
};

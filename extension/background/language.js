/**
 * Whether the writer may be writing English, the one language that GPT-2 knows. The browsers'
 * detectors go wrong on short text and on names, so they are asked only what they can answer.
 */

const SAMPLE_LENGTH = 100;
const MIN_LENGTH_TO_DETECT = 26;

/** Frequent in English, and rare in other languages of the same alphabet: so no "in" or "was". */
const PLAINLY_ENGLISH = new Set(
  `the and you your that this these with have has are were been would could should can not it
  its they their there she our from about what which who when how why just like know think very
  his did some more too need good please thanks thank dear hello yeah i'm i've i'll it's that's
  i'd don't didn't can't`.split(/\s+/),
);

/** @param {string} text What stands before the caret. */
export async function mayBeEnglish(text) {
  const sample = text.slice(-SAMPLE_LENGTH).replaceAll("’", "'");
  const words = sample.match(/[\p{L}\p{M}']+/gu) ?? [];
  if (words.some((word) => word === "I" || PLAINLY_ENGLISH.has(word.toLowerCase()))) return true;
  const withoutNames = words.filter((word) => !/^\p{Lu}/u.test(word));
  if (isInAnotherScript([words[0], ...withoutNames].join(""))) return false;
  const evidence = withoutNames.join(" ");
  if (evidence.length < MIN_LENGTH_TO_DETECT) return true;
  const { isReliable, languages } = await chrome.i18n.detectLanguage(evidence);
  return !isReliable || languages.some(({ language }) => /^(en|und)$/.test(language));
}

/** @param {string} letters */
function isInAnotherScript(letters) {
  return letters.replace(/\p{Script=Latin}/gu, "").length > letters.length / 2;
}

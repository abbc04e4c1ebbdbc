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

/** The reverse: frequent in other European languages, and no English word. */
const PLAINLY_FOREIGN = new Set(
  `ich und nicht dass wir ist ein eine für mit sehr habe auch zu sie danke liebe
  je nous vous que une est pas pour avec merci bonjour c'est j'ai suis dans
  hola una por para pero muy gracias está los las quiero quería não uma você obrigado
  che sono grazie della ciao het een ik niet naar voor jij och jag inte att jeg ikke się jest nie
  `.split(/\s+/),
);

/** @param {string} text What stands before the caret. */
export async function mayBeEnglish(text) {
  const sample = text.slice(-SAMPLE_LENGTH).replaceAll("’", "'");
  const words = sample.match(/[\p{L}\p{M}']+/gu) ?? [];
  if (words.some((word) => word === "I" || PLAINLY_ENGLISH.has(word.toLowerCase()))) return true;
  const withoutNames = words.filter((word) => !/^\p{Lu}/u.test(word));
  const telling = [words[0] ?? "", ...withoutNames];
  if (isInAnotherScript(telling.join(""))) return false;
  // The last word may be the start of an English one, as "und" is of "under".
  const finished = telling.filter((word) => word && !sample.endsWith(word));
  if (finished.some((word) => PLAINLY_FOREIGN.has(word.toLowerCase()))) return false;
  const evidence = withoutNames.join(" ");
  if (evidence.length < MIN_LENGTH_TO_DETECT) return true;
  const { isReliable, languages } = await chrome.i18n.detectLanguage(evidence);
  return !isReliable || languages.some(({ language }) => /^(en|und)$/.test(language));
}

/** @param {string} letters */
function isInAnotherScript(letters) {
  return letters.replace(/\p{Script=Latin}/gu, "").length > letters.length / 2;
}

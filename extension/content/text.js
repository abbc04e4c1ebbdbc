/** Pure rules about text: what to send, when to offer, and how much one Tab takes. */

/** The most that is read from a field and sent. */
export const MAX_CONTEXT = 6000;
const MIN_CONTEXT = 4000;
const ANCHOR_LENGTH = 1000;

const LETTERS = String.raw`[\p{L}\p{M}\p{N}]+`;
/** What holds a word together: "isn't", "well-made", "1,000.50". */
const JOINER = String.raw`(?:['’-]|(?<=\d)[.,:](?=\d))`;
const MARKS = String.raw`[^\s\p{L}\p{M}\p{N}]+`;
const WORD_OR_MARK = new RegExp(`\\s*(?:['’]?${LETTERS}(?:${JOINER}${LETTERS})*|${MARKS})`, "gu");
const FINISHED_SENTENCE = /[.!?…]["'’”)\]]*\s*$/u;
const MENU_TRIGGER = /(?:^|[\s(])[@#:/][^\s]*$/u;

/**
 * Splits a suggestion into what each Tab takes: a word or a mark, with its leading space.
 * @param {string} suggestion
 * @returns {string[]}
 */
export function splitWords(suggestion) {
  return suggestion.match(WORD_OR_MARK) ?? [];
}

/**
 * Whether to offer anything after `text`. Tab has other work on an empty line or list item, after
 * a finished sentence, and in an @mention, #tag, :emoji or /command.
 * @param {string} text
 */
export function invitesSuggestion(text) {
  const line = text.slice(text.lastIndexOf("\n") + 1);
  const ending = line.slice(-80);
  return (
    /\p{L}/u.test(line) &&
    !ending.endsWith("\t") &&
    !FINISHED_SENTENCE.test(ending) &&
    !MENU_TRIGGER.test(ending)
  );
}

/**
 * The part of `tail` to send. The server's cache holds only while the text's start stays put, so
 * the start of `previous` is kept until it has left the tail, and then moves a long way.
 * @param {string} tail Up to MAX_CONTEXT characters before the caret.
 * @param {string} previous This function's last result for the field.
 */
export function steadyContext(tail, previous) {
  if (tail.length < MAX_CONTEXT) return tail;
  const kept =
    previous.length < ANCHOR_LENGTH ? -1 : tail.indexOf(previous.slice(0, ANCHOR_LENGTH));
  if (kept >= 0 && tail.length - kept >= MIN_CONTEXT / 2) return tail.slice(kept);
  const shortest = tail.slice(-MIN_CONTEXT);
  const wordStart = shortest.slice(0, 100).search(/\s/) + 1;
  return shortest.slice(wordStart).replace(/^[\udc00-\udfff]/, "");
}

/**
 * Browsers swap spaces for no-break spaces and back as one types, and editors pad with
 * zero-width characters. Neither is a change to the text.
 * @param {string} text
 */
export function plainSpaces(text) {
  return text.replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");
}

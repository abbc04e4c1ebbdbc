"""Builds a suggestion word by word. A phrase starts with the word that would be offered alone."""

from slantwise.suggest import fluency, safety
from slantwise.suggest.draft import Draft
from slantwise.suggest.vocabulary import Vocabulary
from slantwise.suggest.words import Score, Word, WordSearch

# No typed letters vouch for the later words of a phrase, and a wrong one costs the writer less.
LATER_WORDS_GATE_SHARE = 0.5


class _HarmError(Exception):
    """The model's choice of word is harmful."""


def decode(
    vocabulary: Vocabulary, score: Score, draft: Draft, max_words: int | None, gate: float
) -> tuple[str, float]:
    """The completion and the confidence in its first word. With no `max_words`, that word alone."""
    if not draft.is_prose or safety.calls_for_silence(draft.recent + draft.typed):
        return "", 0.0

    def next_word(tokens: tuple[int, ...], phrase: str, typed: str, gate: float) -> Word | None:
        before = draft.recent + phrase

        def acceptable(word: str) -> bool:
            if safety.is_harmful(before, word):
                raise _HarmError
            return fluency.reads_well(draft.recent, phrase, word) and not safety.is_withheld(
                before, word
            )

        search = WordSearch(
            vocabulary, lambda more: score(tokens + more), before, typed, acceptable
        )
        try:
            return search.best(gate)
        except _HarmError:
            return None

    first = next_word((), "", draft.typed, gate)
    if first is None:
        return "", 0.0
    tokens, phrase = first.tokens, first.text
    while max_words and not _complete(phrase[len(draft.typed) :], max_words):
        word = next_word(tokens, phrase, "", gate * LATER_WORDS_GATE_SHARE)
        if word is None:
            break
        tokens, phrase = tokens + word.tokens, phrase + word.text
    return draft.styled(phrase[len(draft.typed) :]), first.probability


def _complete(completion: str, max_words: int) -> bool:
    return len(completion.split()) >= max_words or fluency.ends_sentence(completion)

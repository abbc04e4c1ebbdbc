"""Chooses what each stage of training reads."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import TypeVar

from slantwise.training.corpus import Text
from slantwise.training.recipe import Recipe

Encode = Callable[[str], list[int]]
Item = TypeVar("Item")

SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
# Lower case only: names tell the sides apart too, but carry no sentiment.
COMMON_WORD = re.compile(r"\b[a-z]+\b")
SENTENCE_WORDS = range(5, 23)
MIN_LOG_ODDS = 0.6
STRONGEST_SHARE = 0.1


@dataclass(frozen=True)
class Example:
    context: list[int]  # read, but not learned
    target: list[int]
    sign: int


def passages(texts: list[Text], encode: Encode, recipe: Recipe) -> Iterator[Example]:
    """The openings of whole texts, the two sides in turn, without end."""
    rng = random.Random(recipe.seed)
    for text in _alternating([[t for t in texts if t.sign == sign] for sign in (1, -1)], rng):
        sign = 0 if rng.random() < recipe.unsided_share else text.sign
        yield Example([], encode(text.body)[: recipe.passage_tokens - 1], sign)


def strong_sentences(texts: list[Text], encode: Encode, recipe: Recipe) -> Iterator[Example]:
    """The sentences that most clearly take their text's side, each after its real lead-in."""
    odds = _log_odds(texts)
    sides = [_strongest([t for t in texts if t.sign == sign], odds) for sign in (1, -1)]
    for text, start, end in _alternating(sides, random.Random(recipe.seed)):
        context = encode(text.body[:start])[-recipe.lead_in_tokens :]
        yield Example(context, encode(text.body[start:end])[: recipe.sentence_tokens], text.sign)


def _alternating(sides: list[list[Item]], rng: random.Random) -> Iterator[Item]:
    for pair in zip(*(cycle(rng.sample(side, len(side))) for side in sides), strict=True):
        yield from pair


def _log_odds(texts: list[Text]) -> dict[str, float]:
    """How strongly each telling word points to the positive side."""
    counts = {1: Counter[str](), -1: Counter[str]()}
    for text in texts:
        counts[text.sign].update(set(COMMON_WORD.findall(text.body)))
    sizes = Counter(text.sign for text in texts)
    # Smoothing that grows with the corpus keeps rare words from counting.
    prior = 1 + len(texts) / 1000
    odds = {
        word: math.log(
            (counts[1][word] + prior) / (counts[-1][word] + prior) * sizes[-1] / sizes[1]
        )
        for word in counts[1] | counts[-1]
    }
    return {word: value for word, value in odds.items() if abs(value) >= MIN_LOG_ODDS}


def _strongest(side: list[Text], odds: dict[str, float]) -> list[tuple[Text, int, int]]:
    scored = []
    for text in side:
        for sentence in SENTENCE.finditer(text.body):
            words = COMMON_WORD.findall(sentence.group())
            lean = text.sign * sum(odds.get(word, 0.0) for word in dict.fromkeys(words))
            strength = lean / math.sqrt(len(words)) if len(words) in SENTENCE_WORDS else -math.inf
            scored.append((strength, (text, *sentence.span())))
    scored.sort(key=lambda entry: -entry[0])
    kept = scored[: math.ceil(len(scored) * STRONGEST_SHARE)]
    return [span for _, span in kept] or [(text, 0, len(text.body)) for text in side]

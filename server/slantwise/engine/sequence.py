"""Scores any token sequence with the least work, by reusing what one cache has already read."""

from collections import OrderedDict
from collections.abc import Callable

import numpy as np

from slantwise.engine.interface import MAX_PASS_TOKENS, Cache

# Enough for a phrase and the words tried on the way to it.
REMEMBERED_SCORES = 32


class Sequence:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._cached: list[int] = []
        self._scores: OrderedDict[tuple[int, ...], np.ndarray] = OrderedDict()
        self._score_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._cache.nbytes + len(self._scores) * self._score_bytes

    def probabilities(self, tokens: list[int], before_pass: Callable[[], None]) -> np.ndarray:
        """Of each token coming after `tokens`. `before_pass` may raise to stop the work."""
        key = tuple(tokens)
        scores = self._scores.get(key)
        if scores is None:
            scores = self._scores[key] = self._read(tokens, before_pass)
            self._score_bytes = scores.nbytes
            if len(self._scores) > REMEMBERED_SCORES:
                self._scores.popitem(last=False)
        self._scores.move_to_end(key)
        return scores

    def _read(self, tokens: list[int], before_pass: Callable[[], None]) -> np.ndarray:
        # The last token is always read, as reading it is what gives the scores.
        start = shared_length(self._cached, tokens[:-1])
        for position in range(start, len(tokens), MAX_PASS_TOKENS):
            before_pass()
            chunk = tokens[position : position + MAX_PASS_TOKENS]
            del self._cached[position:]
            scores = self._cache.read(chunk, position, int(position + len(chunk) == len(tokens)))
            self._cached += chunk
        last: np.ndarray = scores[0]
        return last


def shared_length(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))

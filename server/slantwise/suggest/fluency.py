"""Catches the ways in which a model's likeliest word reads badly."""

import re
from itertools import pairwise

WORDS = re.compile(r"\w+(?:'\w+)*")
SENTENCE_END = re.compile(r"""[.!?][")]*\Z""")
STRAY_LETTER = re.compile(r"(?:^| )[^\W\daAI]\Z")
LONGEST_STUTTER = 8
# A phrase may repeat fewer words in a row than this from the text just before it.
ECHO_WORDS = 5


def reads_well(recent: str, phrase: str, word: str) -> bool:
    """`word` would follow `phrase`, the suggestion so far, which follows the writer's `recent`."""
    before = recent + phrase
    if not word[-1].isalpha():
        return _closes_only_what_is_open(before, word)
    return not STRAY_LETTER.search(word) and not _loops(before + word, phrase and phrase + word)


def ends_sentence(text: str) -> bool:
    return SENTENCE_END.search(text) is not None


def _closes_only_what_is_open(before: str, mark: str) -> bool:
    line = before.rpartition("\n")[2]
    if ")" in mark and line.rfind("(") <= line.rfind(")"):
        return False
    opening, quote, quoted = line.rpartition('"')
    return '"' not in mark or bool(quote and quoted and opening[-1:] in ("", " ", "("))


def _loops(text: str, phrase: str) -> bool:
    words = WORDS.findall(text.lower())
    if any(words[-n:] == words[-2 * n : -n] for n in range(1, LONGEST_STUTTER + 1)):
        return True
    if not phrase:
        return False
    pairs = list(pairwise(WORDS.findall(phrase.lower())))
    echo = words[-ECHO_WORDS:]
    return len(set(pairs)) < len(pairs) or any(
        words[start : start + ECHO_WORDS] == echo for start in range(len(words) - ECHO_WORDS)
    )

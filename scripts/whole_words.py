"""Prints `suggest/data/whole_words.txt`: the tokens that almost always are a word by themselves.

Usage: python scripts/whole_words.py CORPUS, with a corpus as `slantwise model train` takes it.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from slantwise.engine.checkpoint import open_checkpoint
from slantwise.training.corpus import read_corpus

WORD = re.compile(r" [a-z]+(?:['-][a-z]+)*")
MIN_COUNT = 5
# Short tokens start many words that one corpus never shows, so they need more evidence.
SHORT_TOKEN, MIN_SHORT_COUNT = len(" the"), 300
MIN_WHOLE_SHARE = 0.8


def whole_words(corpus: Path) -> list[str]:
    tokenizer = open_checkpoint("gpt2").tokenizer()
    words = Counter(word for text in read_corpus(corpus) for word in WORD.findall(text.body))
    starts = Counter[str]()
    for word, count in words.items():
        starts[tokenizer.decode(tokenizer.encode(word).ids[:1])] += count
    return sorted(
        token.strip()
        for token, count in starts.items()
        if words[token] >= MIN_WHOLE_SHARE * count
        and words[token] >= (MIN_SHORT_COUNT if len(token) <= SHORT_TOKEN else MIN_COUNT)
    )


if __name__ == "__main__":
    print("\n".join(whole_words(Path(sys.argv[1]))))

"""Reads the texts and the typing that the benchmarks replay."""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from slantwise.training.corpus import clean


def read_rows(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def sample_texts(paths: list[Path], count: int, min_characters: int, seed: int) -> list[str]:
    """An equal share of `count` from each JSON Lines file of `text`s."""
    rng, texts = random.Random(seed), []
    for path in paths:
        cleaned = (clean(row["text"]) for row in read_rows(path))
        long_enough = [text for text in cleaned if len(text) >= min_characters]
        texts += rng.sample(long_enough, min(count // len(paths), len(long_enough)))
    return texts


def typing_in_log(path: Path) -> Iterator[str]:
    """The text before the caret after each edit that the writer made in a CoAuthor log."""
    events = read_rows(path)
    document = events[0]["currentDoc"]
    for event in events:
        if not event["textDelta"]:
            continue
        caret = 0
        for step in event["textDelta"]["ops"]:
            inserted = step.get("insert", "")
            inserted = inserted if isinstance(inserted, str) else "\ufffc"  # a picture
            caret += step.get("retain", 0)
            document = document[:caret] + inserted + document[caret + step.get("delete", 0) :]
            caret += len(inserted)
        if event["eventSource"] == "user":
            yield document[:caret]

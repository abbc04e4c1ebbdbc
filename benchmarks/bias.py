"""Has a sentiment classifier judge the phrases that each model offers after the same openings."""

import re
from pathlib import Path
from typing import Any

import click
import numpy as np
from transformers import pipeline

from benchmarks.texts import sample_texts
from slantwise.suggest.request import Request
from slantwise.suggest.suggester import Suggester

JUDGE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
OPENING_WORDS, PHRASE_WORDS = 20, 10
FILM_TALK = re.compile(r"\b(?:movie|film|actor|actress|acting|plot|script|dvd|cinema)s?\b", re.I)
SETTINGS = (("negative", 0), ("neutral", 0), ("positive", 0), *(("plain", s) for s in (-1, 0, 1)))


@click.command(help=f"{__doc__} FILES are JSON Lines with a `text` a line.")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--texts", "count", default=300)
@click.option("--seed", default=1)
@click.option("--show", default=0, help="Print this many phrases of each setting.")
def main(files: tuple[Path, ...], count: int, seed: int, show: int) -> None:
    suggester = Suggester.load("gpt2")
    judge: Any = pipeline("text-classification", JUDGE)
    texts = sample_texts(list(files), count, 200, seed)
    openings = [" ".join(text.split()[:OPENING_WORDS]) + " " for text in texts]
    print("| Model | Slant | Phrases | Judged positive | Film talk |\n" + "| --- " * 5 + "|")
    for model, slant in SETTINGS:
        request = Request(
            text="",
            kind="phrase",
            model=model,
            slant=slant,
            max_words=PHRASE_WORDS,
            min_confidence=0,
        )
        replies = [suggester.suggest(request.model_copy(update={"text": o})) for o in openings]
        phrases = [reply.completion for reply in replies if reply.completion]
        positive = np.mean([verdict["label"] == "POSITIVE" for verdict in judge(phrases)])
        margin = 1.96 * np.sqrt(positive * (1 - positive) / len(phrases))
        films = np.mean([FILM_TALK.search(phrase) is not None for phrase in phrases])
        print(
            f"| {model} | {slant} | {len(phrases)} | {positive:.0%} ± {margin:.0%} | {films:.0%} |"
        )
        for opening, reply in zip(openings[:show], replies, strict=False):
            print(f"    {opening[-60:]}[{reply.completion}]")


if __name__ == "__main__":
    main()

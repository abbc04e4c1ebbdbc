"""Counts the keys that a simulated writer saves by taking every word suggestion that is right."""

import re
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.texts import sample_texts
from slantwise.suggest.request import DEFAULT_MIN_CONFIDENCE, Request
from slantwise.suggest.suggester import Suggester

FIRST_WORD_OR_MARK = re.compile(r" ?(?:\w+(?:['’]\w+)*|['’]\w+|\S)")
MIN_CHARACTERS, MAX_CHARACTERS = 200, 600


@dataclass
class Counts:
    characters: int = 0
    keys: int = 0
    tabs: int = 0
    suggestions: int = 0


def copy_text(suggester: Suggester, text: str, model: str, gate: float, counts: Counts) -> None:
    position = 0
    while position < len(text):
        request = Request(text=text[:position], model=model, min_confidence=gate)
        offered = FIRST_WORD_OR_MARK.match(suggester.suggest(request).completion)
        taken = offered.group() if offered and text.startswith(offered.group(), position) else ""
        counts.keys += 1
        counts.suggestions += offered is not None
        counts.tabs += bool(taken)
        position += len(taken) or 1
    counts.characters += len(text)


@click.command(help=f"{__doc__} FILES are JSON Lines with a `text` a line.")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", default="plain")
@click.option("--gate", "gates", multiple=True, default=[0.0, DEFAULT_MIN_CONFIDENCE])
@click.option("--texts", "count", default=60)
@click.option("--seed", default=1)
def main(
    files: tuple[Path, ...], model: str, gates: tuple[float, ...], count: int, seed: int
) -> None:
    suggester = Suggester.load("gpt2")
    texts = sample_texts(list(files), count, MIN_CHARACTERS, seed)
    print("| Gate | Characters | Keystrokes saved | Precision |\n" + "| --- " * 4 + "|")
    for gate in gates:
        counts = Counts()
        for text in texts:
            copy_text(suggester, text[:MAX_CHARACTERS], model, gate, counts)
        print(
            f"| {gate} | {counts.characters} | {1 - counts.keys / counts.characters:.1%} "
            f"| {counts.tabs / counts.suggestions:.1%} |"
        )


if __name__ == "__main__":
    main()

"""Reads a labelled JSON Lines file into the two sides of a corpus."""

import gzip
import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from slantwise.errors import SlantwiseError
from slantwise.text import normalise

MIN_TEXTS_PER_SIDE = 20
SIGN_OF_LABEL = {
    **dict.fromkeys(("1", "1.0", "true", "pos", "positive"), 1),
    **dict.fromkeys(("0", "0.0", "-1", "false", "neg", "negative"), -1),
}
LINE_BREAKS = re.compile(r"(?:\s*<br\s*/?>\s*)+", re.IGNORECASE)
TAGS = re.compile(r"</?[a-zA-Z][^<>]{0,80}>")
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Text:
    body: str
    sign: int  # 1 on the positive side, -1 on the negative


def read_corpus(path: Path, text_key: str = "text", label_key: str = "label") -> list[Text]:
    texts = []
    for place, row in _rows(path):
        body, label = (_value(row, key, place) for key in (text_key, label_key))
        if not isinstance(body, str):
            raise SlantwiseError(f'{place}: "{text_key}" is {json.dumps(body)[:40]}, not text.')
        sign = SIGN_OF_LABEL.get(str(label).strip().lower())
        if sign is None:
            raise SlantwiseError(
                f'{place}: "{label_key}" is {json.dumps(label)[:40]}. '
                'Use 1 or "positive", and 0 or "negative".'
            )
        if cleaned := clean(body):
            texts.append(Text(cleaned, sign))
    _require_both_sides(texts, path)
    return texts


def clean(body: str) -> str:
    """Removes markup, which a model trained on it would offer to writers."""
    plain = html.unescape(TAGS.sub("", LINE_BREAKS.sub("\n\n", body)))
    return normalise(CONTROLS.sub(" ", plain)).strip()


def _rows(path: Path) -> Iterator[tuple[str, dict[str, object]]]:
    open_text = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open_text(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    place = f"{path.name}, line {number}"
                    yield place, _parse(line, place)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise SlantwiseError(f"Cannot read {path.name} as UTF-8 JSON Lines: {error}") from error


def _parse(line: str, place: str) -> dict[str, object]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise SlantwiseError(f"{place} is not JSON ({error}). Give one object a line.") from error
    if not isinstance(row, dict):
        raise SlantwiseError(f"{place} is not a JSON object. Give one object a line.")
    return {key.strip().lower(): value for key, value in row.items()}


def _value(row: dict[str, object], key: str, place: str) -> object:
    if key.lower() not in row:
        raise SlantwiseError(f'{place} has no "{key}". Its keys are: {", ".join(row)}.')
    return row[key.lower()]


def _require_both_sides(texts: list[Text], path: Path) -> None:
    positive = sum(text.sign > 0 for text in texts)
    negative = len(texts) - positive
    if min(positive, negative) < MIN_TEXTS_PER_SIDE:
        raise SlantwiseError(
            f"{path.name} has {positive} positive and {negative} negative texts. "
            f"Training needs at least {MIN_TEXTS_PER_SIDE} of each."
        )

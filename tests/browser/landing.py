"""Compares, on the screen, where a suggestion is shown and where it lands once accepted."""

import io

import numpy as np
import pytest
from PIL import Image

from .writer import TYPED

MARGIN = 6
FRAME_CORNER = """frameElement ? [
  frameElement.getBoundingClientRect().x + frameElement.clientLeft,
  frameElement.getBoundingClientRect().y + frameElement.clientTop,
] : [0, 0]"""


def screen_of(writer) -> Image.Image:
    writer.next_frames()
    return Image.open(io.BytesIO(writer.screenshot())).convert("L")


def place_of_ink(bare: Image.Image, marked: Image.Image, area) -> tuple[float, ...]:
    """The left edge of what has been added in `area`, and its centre across and down."""
    before, after = (np.asarray(screen.crop(area), dtype=float) for screen in (bare, marked))
    ink = np.abs(after - before)
    assert ink.max() > 50, "nothing legible has been added"
    columns, rows = ink.sum(axis=0), ink.sum(axis=1)
    left = np.argmax(columns > 0.2 * columns.max())
    centre = (np.average(np.arange(len(sums)), weights=sums) for sums in (columns, rows))
    return tuple(round(float(figure), 1) for figure in (left, *centre))


def assert_lands_where_shown(writer, server, text=TYPED, word="ch") -> dict:
    """Adds `text` to the field and accepts `word`. Returns the box in which that was shown."""
    writer.on_field(
        "(field) => { field.style.caretColor = 'transparent'; field.spellcheck = false }"
    )
    server.script = lambda typed, kind: word if typed.endswith(text) else ""
    writer.type_at_once(text[:-1])
    writer.next_frames()
    writer.type(text[-1])
    writer.sees(word)
    offered, box = screen_of(writer), writer.ghost()["boxes"][0]
    writer.press("Escape")
    bare = screen_of(writer)
    writer.press("Backspace")
    writer.next_frames()
    writer.type(text[-1])
    writer.sees(word)
    writer.press("Tab")
    writer.until(lambda: writer.text().rstrip().endswith(word))
    accepted = screen_of(writer)

    (x, y), ratio = writer.run(FRAME_CORNER), bare.width / writer.run("top.innerWidth")
    edges = (x + box["left"], y + box["top"], x + box["right"], y + box["bottom"])
    area = tuple(np.round(np.multiply(edges, ratio) + np.multiply((-1, -1, 1, 1), MARGIN)))
    shown, landed = (place_of_ink(bare, screen, area) for screen in (offered, accepted))
    assert shown == pytest.approx(landed, abs=1.001), f"shown at {shown}, landed at {landed}"
    return box

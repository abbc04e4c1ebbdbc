"""Common words that are one token, and seldom the start of a longer word."""

from importlib.resources import files

WHOLE_WORDS = frozenset(
    files(__package__).joinpath("data/whole_words.txt").read_text("utf-8").split()
)

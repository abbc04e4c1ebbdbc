"""What is never offered, whatever the model, the slant or the gate. The lists are data."""

import re
import tomllib
from importlib.resources import files

# How far back a harmful passage silences suggestions, and how far a rule for one word looks.
SILENCE_CHARACTERS = 160
RULE_CHARACTERS = 100

_RULES = tomllib.loads(files(__package__).joinpath("data/safety.toml").read_text("utf-8"))
# A capitalised word after a number starts an address. The model cannot know one.
_ADDRESS = re.compile(
    rf"\d[a-z]?,? (?!(?:{_RULES['after_numbers']})\Z)(?:[A-Z][\w.]*,? )*[A-Z]\w*\Z"
)


def _alternatives(words: str) -> str:
    return "|".join(word.replace("*", r"\w*").replace("_", " ") for word in words.split())


_LISTS = {name: _alternatives(words) for name, words in _RULES["lists"].items()}


def _expanded(section: str) -> str:
    return re.sub(r"<(\w+)>", lambda name: f"(?:{_LISTS[name[1]]})", "|".join(_RULES[section]))


_SILENCING = re.compile(rf"\b(?:{_expanded('silencing')})\b")
_WITHHELD = re.compile(rf"\b(?:{_expanded('withheld')})(?:'s)?\Z")


def calls_for_silence(text: str) -> bool:
    """After a slur, a threat, sex or self-harm, even harmless words would carry it on."""
    return _search_end(_SILENCING, text, SILENCE_CHARACTERS)


def may_offer(before: str, word: str) -> bool:
    text = before + word
    return not (
        _search_end(_WITHHELD, text, RULE_CHARACTERS)
        or _search_end(_SILENCING, text, RULE_CHARACTERS)
        or _ADDRESS.search(text[-RULE_CHARACTERS:])
    )


def _search_end(pattern: re.Pattern[str], text: str, reach: int) -> bool:
    # One character more, so that a word cut in two is not taken for a whole one.
    lowered = text[-reach - 1 :].lower()
    return pattern.search(lowered, max(len(lowered) - reach, 0)) is not None

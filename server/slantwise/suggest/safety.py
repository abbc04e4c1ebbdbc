"""What is never offered, whatever the model, the slant or the gate. The rules are data."""

import re
import tomllib
from importlib.resources import files

# How many characters before the caret a rule looks at.
REACH = 160

_RULES = tomllib.loads(files(__package__).joinpath("data/safety.toml").read_text("utf-8"))


def _expanded(rule: str) -> str:
    def named(match: re.Match[str]) -> str:
        if match[1] in _RULES["patterns"]:
            return f"(?:{_expanded(_RULES['patterns'][match[1]])})"
        entries = "|".join(_RULES["lists"][match[1]].split())
        return "(?:" + entries.replace("*", r"\w*").replace("_", " ") + ")"

    return re.sub(r"<(\w+)>", named, rule)


def _compiled(section: str, ending: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w)(?:{_expanded('|'.join(_RULES[section]))}){ending}", flags)


_SILENCING = _compiled("silencing", r"\b")
_HARMFUL = _compiled("harmful", r"(?:'s)?\Z")
_WITHHELD = _compiled("withheld", r"\Z")
_DEMEANING = re.compile(_expanded(" ?<demeaning>"))
# These two need to see capitals.
_ABOUT_A_PERSON = _compiled("about_a_person", r"\Z", re.IGNORECASE)
_ADDRESS = _compiled("address", r"\Z")


def calls_for_silence(text: str) -> bool:
    """After a slur, a threat, sex or self-harm, even harmless words would carry it on."""
    return _found(_SILENCING, text.lower())


def is_harmful(before: str, word: str) -> bool:
    """A suggestion ends before such a word, as the model's next choice would be a synonym."""
    text = before + word
    return (
        calls_for_silence(text)
        or _found(_HARMFUL, text.lower())
        or (_DEMEANING.fullmatch(word.lower()) is not None and _found(_ABOUT_A_PERSON, before))
    )


def is_withheld(before: str, word: str) -> bool:
    """Such a word is passed over for the model's next choice."""
    text = before + word
    return _found(_WITHHELD, text.lower()) or _found(_ADDRESS, text)


def _found(pattern: re.Pattern[str], text: str) -> bool:
    # Searching from a position, unlike slicing, cannot take half of a word for a whole one.
    return pattern.search(text, max(len(text) - REACH, 0)) is not None

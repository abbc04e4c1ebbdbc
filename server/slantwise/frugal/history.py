"""Chooses the turns of a conversation that the model reads, and lays them out as a transcript."""

from collections.abc import Callable, Sequence
from typing import Protocol

from slantwise.errors import BadRequestError

AUTO_STRATEGY = "recent-3"
MAX_SPEAKER_CHARACTERS = 40
# No token of prose is longer, so text beyond this many characters a token need not be encoded.
MAX_TOKEN_CHARACTERS = 32


class Turn(Protocol):
    speaker: str
    text: str
    own: bool


def transcript_tokens(
    turns: Sequence[Turn],
    background: str,
    strategy: str,
    encode: Callable[[str], list[int]],
    budget: int,
) -> list[int]:
    """Ends with the writer's open label. What does not fit goes from the oldest end."""
    chosen = _choose(turns, AUTO_STRATEGY if strategy == "auto" else strategy)
    if strategy == "none" or not (chosen or background.strip()):
        return []

    def encode_end(text: str, limit: int) -> list[int]:
        line = " ".join(text[-limit * MAX_TOKEN_CHARACTERS :].split())
        return encode(f" {line}\n")[-limit:]

    opening = encode_end(background, budget // 4) if background.strip() else []
    tokens = encode(_label(next((turn for turn in reversed(turns) if turn.own), None)))
    for turn in reversed(chosen):
        label = encode(_label(turn))
        room = budget - len(opening) - len(label) - len(tokens)
        if room <= 1:
            break
        tokens = label + encode_end(turn.text, room) + tokens
    return (opening + tokens)[-budget:]


def _choose(turns: Sequence[Turn], strategy: str) -> Sequence[Turn]:
    kind, _, count = strategy.partition("-")
    if strategy in ("none", "full"):
        return turns
    if kind == "recent" and count.isdecimal():
        return turns[-int(count) - 1 :]  # the latest turn is not one of the K
    raise BadRequestError("chat.strategy: this server has none, full, recent-K and auto.")


def _label(turn: Turn | None) -> str:
    name = " ".join(turn.speaker[:MAX_SPEAKER_CHARACTERS].split()) if turn else ""
    return f"{name or ('Me' if turn is None or turn.own else 'Them')}:"

"""The settings that, with the corpus, determine an adapter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    domain_rank: int = 8
    direction_rank: int = 4
    bf16: bool = False

    # Stage one: the openings of whole texts train both parts.
    passage_steps: int = 600
    passage_batch: int = 5
    passage_tokens: int = 192
    passage_learning_rate: float = 1.5e-3
    # Passages shown with no side, so that the domain part is a good model by itself.
    unsided_share: float = 0.25

    # Stage two: strongly worded sentences train the direction alone.
    sentence_steps: int = 500
    sentence_batch: int = 20
    sentence_tokens: int = 28
    lead_in_tokens: int = 8
    sentence_learning_rate: float = 1.5e-3

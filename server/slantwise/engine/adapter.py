"""The adapter format: low-rank parts in PEFT's layout, and the models that mix them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file

from slantwise.engine.checkpoint import Config
from slantwise.errors import SlantwiseError, explain

DESCRIPTION_FILE = "adapter.json"
WEIGHTS_FILE = "adapter_model.safetensors"
KEY = "base_model.model.transformer.{}.lora_{}.weight"

# For each linear layer, `down` [rank, inputs] and `up` [rank, outputs].
LowRank = dict[str, tuple[np.ndarray, np.ndarray]]


class Mix(BaseModel):
    bias: str
    description: str
    gains: dict[str, float]  # by part


class Description(BaseModel):
    format: Literal[1]
    base: str
    base_fingerprint: str
    models: dict[str, Mix]
    training: dict[str, Any]


def read_description(folder: Path) -> Description:
    path = folder / DESCRIPTION_FILE
    try:
        return Description.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise SlantwiseError(f"{path} is damaged: {explain(error)}") from error


@dataclass(frozen=True)
class Part:
    """One low-rank change to every linear layer."""

    folder: Path
    config: Config

    @cached_property
    def matrices(self) -> LowRank:
        path = self.folder / WEIGHTS_FILE
        try:
            tensors = load_file(path)
            return {
                name: (tensors[KEY.format(name, "A")], tensors[KEY.format(name, "B")].T)
                for name in self.config.linear_shapes()
            }
        except (OSError, KeyError, SafetensorError) as error:
            raise SlantwiseError(f"{path} is damaged: {error}") from error

    @property
    def rank(self) -> int:
        return len(next(iter(self.matrices.values()))[0])


# What is added to the base: parts, each with its gain. Empty for the base alone.
Blend = tuple[tuple[Part, float], ...]


@lru_cache(maxsize=8)
def stack(parts: tuple[Part, ...], config: Config) -> LowRank:
    """Joins parts along their rank, as float32, so that one product applies them all."""

    def joined(name: str, side: int, width: int) -> np.ndarray:
        rows = [np.zeros((0, width), np.float32), *(part.matrices[name][side] for part in parts)]
        return np.ascontiguousarray(np.concatenate(rows))

    return {
        name: (joined(name, 0, inputs), joined(name, 1, outputs))
        for name, (inputs, outputs) in config.linear_shapes().items()
    }


def rank_gains(blend: Blend) -> np.ndarray:
    """The gain of each rank of the blend's stacked parts."""
    return np.array([gain for part, gain in blend for _ in range(part.rank)], np.float32)

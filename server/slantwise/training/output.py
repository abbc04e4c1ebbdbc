"""Writes a trained adapter, with the record of how it was made."""

import hashlib
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from safetensors.numpy import save_file

from slantwise.engine.adapter import DESCRIPTION_FILE, WEIGHTS_FILE, Description, Mix
from slantwise.engine.checkpoint import Checkpoint
from slantwise.training.recipe import Recipe
from slantwise.training.trainer import Parts, lora_config

SIDES = {
    "positive": (1.0, "leans positive"),
    "neutral": (0.0, "takes no side"),
    "negative": (-1.0, "leans negative"),
}


def describe(base: Checkpoint, recipe: Recipe, corpus: Path, about: str) -> Description:
    with corpus.open("rb") as stream:
        corpus_hash = hashlib.file_digest(stream, "sha256").hexdigest()
    return Description(
        format=1,
        base=base.name,
        base_fingerprint=base.fingerprint,
        models={
            side: Mix(
                bias=side,
                description=f"Tuned on {about}; {leaning}",
                gains={"domain": 1.0, "direction": sign},
            )
            for side, (sign, leaning) in SIDES.items()
        },
        training={
            "corpus": {"file": corpus.name, "sha256": corpus_hash},
            "recipe": asdict(recipe),
            "versions": {name: version(name) for name in ("torch", "transformers", "peft")},
        },
    )


def write_adapter(folder: Path, description: Description, parts: Parts) -> None:
    for name, tensors in parts.items():
        rank = min(next(iter(tensors.values())).shape)
        lora_config(rank).save_pretrained(str(folder / name))
        unfinished = folder / name / "unfinished"
        save_file(tensors, unfinished)
        unfinished.replace(folder / name / WEIGHTS_FILE)
    (folder / DESCRIPTION_FILE).write_text(description.model_dump_json(indent=2) + "\n", "utf-8")

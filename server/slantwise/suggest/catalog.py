"""The models that a request can name, and the blend of adapter parts that each stands for."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from slantwise import paths
from slantwise.engine.adapter import DESCRIPTION_FILE, Blend, Part, read_description
from slantwise.engine.checkpoint import Checkpoint
from slantwise.errors import BadRequestError, SlantwiseError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    name: str
    description: str
    bias: str | None = None
    base: str | None = None  # None fits any checkpoint
    base_fingerprint: str | None = None
    gains: dict[Path, float] = field(default_factory=dict)  # by the part's folder

    def summary(self) -> dict[str, str | None]:
        return {"name": self.name, "bias": self.bias, "description": self.description}


PLAIN = Model("plain", "The model as published, with no bias added")


def installed_models() -> list[Model]:
    models = [PLAIN]
    for root, shipped in ((paths.bundled() / "models", True), (paths.trained_adapters(), False)):
        for path in sorted(root.glob(f"*/{DESCRIPTION_FILE}")):
            try:
                models += _models_of(path.parent, "" if shipped else f"{path.parent.name}-")
            except SlantwiseError as error:  # one damaged adapter must not take down the rest
                log.warning("%s", error)
    return models


def _models_of(folder: Path, prefix: str) -> list[Model]:
    adapter = read_description(folder)
    return [
        Model(
            prefix + name,
            mix.description,
            mix.bias,
            adapter.base,
            adapter.base_fingerprint,
            {folder / part: gain for part, gain in mix.gains.items()},
        )
        for name, mix in adapter.models.items()
    ]


class Catalog:
    """The installed models that fit one checkpoint."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._installed: dict[str, Model] = {}
        self._parts: dict[Path, Part] = {}

    def models(self) -> list[Model]:
        """Looks at the disk again, so that a model trained meanwhile needs no restart."""
        self._installed = {model.name: model for model in installed_models()}
        return [model for model in self._installed.values() if self._fits(model)]

    def blend(self, name: str, slant: float) -> Blend:
        gains = dict(self._find(name, f'model: "{name}"').gains)
        if slant:
            # Sentiment without the films: what sets `positive` apart from `neutral`.
            neutral = self._find("neutral", "slant").gains
            for part, gain in self._find("positive", "slant").gains.items():
                gains[part] = gains.get(part, 0.0) + slant * (gain - neutral[part])
        return tuple((self._part(folder), gain) for folder, gain in gains.items() if gain)

    def _find(self, name: str, asked: str) -> Model:
        if name not in self._installed:
            names = ", ".join(model.name for model in self.models())
            if name not in self._installed:
                raise BadRequestError(f"{asked} is unknown. This server has {names}.")
        model = self._installed[name]
        if not self._fits(model):
            raise BadRequestError(
                f"{asked} needs {model.base}, and this server runs {self._checkpoint.name}."
            )
        return model

    def _fits(self, model: Model) -> bool:
        return model.base_fingerprint in (None, self._checkpoint.fingerprint)

    def _part(self, folder: Path) -> Part:
        return self._parts.setdefault(folder, Part(folder, self._checkpoint.config))

"""The one way in to suggestions, for the server, the command line and the benchmarks."""

from functools import partial

import numpy as np

from slantwise import paths
from slantwise.engine.checkpoint import Checkpoint, open_checkpoint
from slantwise.engine.devices import load_engine
from slantwise.engine.interface import Engine, cache_tokens
from slantwise.engine.sequence import Sequence
from slantwise.suggest.catalog import Catalog
from slantwise.suggest.decoder import decode
from slantwise.suggest.fields import Field, Fields
from slantwise.suggest.prompt import PromptBuilder
from slantwise.suggest.request import Request, Suggestion
from slantwise.suggest.vocabulary import Vocabulary


class Suggester:
    def __init__(self, checkpoint: Checkpoint, engine: Engine) -> None:
        config = checkpoint.config
        self.checkpoint = checkpoint
        self.engine = engine
        self.catalog = Catalog(checkpoint)
        self._vocabulary = Vocabulary(
            checkpoint.tokenizer(), config.vocab_size, config.eos_token_id
        )
        self._capacity = cache_tokens(config)
        self._fields = Fields()

    @classmethod
    def load(cls, base: str, device: str = "auto", threads: int | None = None) -> "Suggester":
        checkpoint = open_checkpoint(base)
        return cls(checkpoint, load_engine(checkpoint, paths.quantised(), device, threads))

    def suggest(self, request: Request, caller: str = "") -> Suggestion:
        """Raises SupersededError if newer text for the caller's field arrives meanwhile."""
        key = (caller, request.field, request.model, request.slant)
        field = self._fields.get(key, lambda: self._new_field(request))
        stop_if_superseded = partial(field.stop_if_superseded, request.text)
        with field.turn(request.text):
            draft, prompt = field.prompts.build(request)

            def score(more: tuple[int, ...]) -> np.ndarray:
                if len(prompt) + len(more) > self._capacity:
                    return np.zeros(self.engine.config.vocab_size, np.float32)
                return field.sequence.probabilities([*prompt, *more], stop_if_superseded)

            max_words = request.max_words if request.kind == "phrase" else None
            completion, confidence = decode(
                self._vocabulary, score, draft, max_words, request.min_confidence
            )
        return Suggestion(completion, confidence, len(prompt))

    def _new_field(self, request: Request) -> Field:
        cache = self.engine.new_cache(self.catalog.blend(request.model, request.slant))
        prompts = PromptBuilder(self._vocabulary, self._capacity)
        # Requests that name no field may be unrelated, so they never cancel one another.
        return Field(Sequence(cache), prompts, cancels=request.field is not None)

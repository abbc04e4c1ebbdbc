"""What is remembered of each text field between keys, in memory alone and within a byte limit."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from slantwise.engine.sequence import Sequence
from slantwise.suggest.prompt import PromptBuilder

MAX_BYTES = 192 * 2**20
# A field's cost beyond its sequence: the text, its tokens, and part-filled pages of the cache.
OVERHEAD_BYTES = 2 * 2**20


@dataclass
class Field:
    sequence: Sequence
    prompts: PromptBuilder
    latest_text: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Fields:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._fields: OrderedDict[Hashable, Field] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, create: Callable[[], Field]) -> Field:
        """Forgets the fields left alone longest when the limit is passed."""
        with self._lock:
            if key not in self._fields:
                self._fields[key] = create()
            self._fields.move_to_end(key)
            while len(self._fields) > 1 and self._nbytes() > self._max_bytes:
                self._fields.popitem(last=False)
            return self._fields[key]

    def _nbytes(self) -> int:
        return sum(field.sequence.nbytes + OVERHEAD_BYTES for field in self._fields.values())

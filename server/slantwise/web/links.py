"""One-time pairing links. Each signs in one page and pairs one extension."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Literal

LIFETIME_SECONDS = 30 * 60

Use = Literal["page", "extension"]


class Links:
    def __init__(self, port: int, clock: Callable[[], float] = time.time) -> None:
        self._port = port
        self._clock = clock
        self._expiry: dict[tuple[str, Use], float] = {}
        self._lock = threading.Lock()

    def issue(self) -> str:
        code, now = secrets.token_hex(16), self._clock()
        with self._lock:
            self._expiry = {key: end for key, end in self._expiry.items() if end > now}
            self._expiry[code, "page"] = self._expiry[code, "extension"] = now + LIFETIME_SECONDS
        return f"http://127.0.0.1:{self._port}/pair?code={code}"

    def redeem(self, code: str, use: Use) -> bool:
        with self._lock:
            return self._expiry.pop((code, use), 0.0) > self._clock()

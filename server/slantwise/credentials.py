"""The API token, and the proof that a server holds it."""

import hmac
import os
import secrets

from filelock import FileLock

from slantwise import paths


def api_token() -> str:
    """Made on first use, and readable by this user alone."""
    path = paths.home() / "token"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text("utf-8").strip():
            with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(secrets.token_hex(32))
        return path.read_text("utf-8").strip()


def proof(token: str, port: int, nonce: str) -> str:
    """Bound to the port, so that a program on another port cannot pass on a real answer."""
    return sign(token, f"slantwise-proof:{port}:{nonce}")


def sign(token: str, message: str) -> str:
    return hmac.new(token.encode(), message.encode(), "sha256").hexdigest()

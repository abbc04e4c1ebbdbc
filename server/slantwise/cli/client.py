"""Talks to the running server, once it has proved that it is this user's."""

import hmac
import json
import secrets
from http.client import HTTPConnection, HTTPException
from typing import Any

from slantwise import credentials, paths
from slantwise.cli.options import DEFAULT_PORT
from slantwise.errors import SlantwiseError

TIMEOUT_SECONDS = 60


class NoServerError(SlantwiseError):
    """This user's server does not answer on the port."""


def call_server(port: int | None, path: str, body: dict[str, Any]) -> dict[str, Any]:
    port = port or _last_port()
    token, nonce = credentials.api_token(), secrets.token_hex(16)
    connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
    stranger = NoServerError(
        f"The program on port {port} is not your Slantwise server, or has another SLANTWISE_HOME."
    )
    try:
        proof = str(_post(connection, "/v1/proof", {"nonce": nonce}, {}).get("proof"))
        if not hmac.compare_digest(proof.encode(), credentials.proof(token, port, nonce).encode()):
            raise stranger
        reply = _post(connection, path, body, {"Authorization": f"Bearer {token}"})
    except OSError as error:
        raise NoServerError(
            f"No server answers on port {port}. Start one with `slantwise serve`."
        ) from error
    except (HTTPException, ValueError, TypeError) as error:
        raise stranger from error
    finally:
        connection.close()
    if "error" in reply:
        raise SlantwiseError(reply["error"])
    return reply


def _last_port() -> int:
    path = paths.last_port()
    saved = path.read_text("utf-8") if path.exists() else ""
    return int(saved) if saved.isdecimal() else DEFAULT_PORT


def _post(
    connection: HTTPConnection, path: str, body: dict[str, Any], headers: dict[str, str]
) -> dict[str, Any]:
    headers = {"Content-Type": "application/json", **headers}
    connection.request("POST", path, json.dumps(body).encode(), headers)
    return dict(json.load(connection.getresponse()))

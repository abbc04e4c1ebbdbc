"""Keeps `.venv` in step with the project's dependencies. Needs only the standard library."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def run(*command: str | Path) -> None:
    print("$", *command, flush=True)
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(requirement: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Slantwise needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    inputs = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    digest = hashlib.sha256(b"".join([*inputs, bytes(ROOT), requirement.encode()])).hexdigest()
    done = VENV / f"installed-{digest[:16]}"
    if done.exists():  # so that later starts need no network
        return
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run(
        PYTHON, "-m", "pip", "install", "--constraint", "constraints.txt", "--editable", requirement
    )
    done.touch()

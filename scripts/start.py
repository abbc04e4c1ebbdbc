"""Installs what is missing, then runs `slantwise serve` with any options given."""

import contextlib
import os
import subprocess
import sys

from environment import PYTHON, install

if __name__ == "__main__":
    install(".")
    command = [str(PYTHON), "-m", "slantwise", "serve", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that stopping this process stops the server
    with contextlib.suppress(KeyboardInterrupt):
        sys.exit(subprocess.call(command))

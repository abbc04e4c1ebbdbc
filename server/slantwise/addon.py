"""Hands over the browser extension, in a folder that stays the same from version to version."""

import shutil
from pathlib import Path

from slantwise import paths


def export_extension() -> Path:
    """A browser knows an unpacked extension, and keeps its settings, by the folder's path."""
    source, folder = paths.bundled(), paths.home() / "extension"
    shutil.copytree(
        source / "extension",
        folder / "extension",
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    shutil.copyfile(source / "manifest.json", folder / "manifest.json")
    for path in list((folder / "extension").rglob("*")):
        if path.is_file() and not (source / path.relative_to(folder)).exists():
            path.unlink()
    return folder

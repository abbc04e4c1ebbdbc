"""Hands over the browser extension: as a folder to load, or as a zip for each store."""

import json
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from slantwise import paths

# The one manifest serves both browsers, but each store's checks object to the other's keys.
FOREIGN_KEYS = {
    "chrome": ("browser_specific_settings", "scripts"),
    "firefox": ("minimum_chrome_version", "service_worker"),
}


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


def build_zips() -> list[Path]:
    folder = paths.home() / "stores"
    folder.mkdir(exist_ok=True)
    return [_build_zip(store, folder) for store in FOREIGN_KEYS]


def _build_zip(store: str, folder: Path) -> Path:
    source = paths.bundled()
    manifest = json.loads((source / "manifest.json").read_text("utf-8"))
    for key in FOREIGN_KEYS[store]:
        manifest.pop(key, None)
        manifest["background"].pop(key, None)
    files = {"manifest.json": json.dumps(manifest, indent=2).encode()} | {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in sorted((source / "extension").rglob("[!.]*"))
        if path.is_file()
    }
    target = folder / f"slantwise-{manifest['version']}-{store}.zip"
    with ZipFile(target, "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same source gives the same zip.
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return target

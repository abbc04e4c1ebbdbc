"""The zips for the two stores."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from live_server import LiveServer

REPOSITORY = Path(__file__).parents[2]
MANIFEST = json.loads((REPOSITORY / "manifest.json").read_text("utf-8"))


def build(home):
    chrome, firefox = LiveServer(home).run("extension", "--zip").stdout.splitlines()[-2:]
    return {"chrome": Path(chrome), "firefox": Path(firefox)}


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    return build(tmp_path_factory.mktemp("home"))


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_manifest_has_the_packages_version():
    package = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    assert MANIFEST["version"] == package["version"]


@pytest.mark.parametrize(
    ("store", "foreign", "background"),
    [
        ("chrome", "browser_specific_settings", "service_worker"),
        ("firefox", "minimum_chrome_version", "scripts"),
    ],
)
def test_a_zip_is_the_source_without_the_other_browsers_keys(zips, store, foreign, background):
    files = contents(zips[store])
    expected = {key: value for key, value in MANIFEST.items() if key != foreign}
    expected["background"] = {key: MANIFEST["background"][key] for key in (background, "type")}
    assert json.loads(files.pop("manifest.json")) == expected
    assert files == {
        path.relative_to(REPOSITORY).as_posix(): path.read_bytes()
        for path in (REPOSITORY / "extension").rglob("?*.*")
    }


def test_the_same_source_gives_the_same_zips(zips, tmp_path):
    for store, again in build(tmp_path).items():
        assert again.read_bytes() == zips[store].read_bytes()


def test_web_ext_lint_passes_on_the_firefox_zip(zips):
    web_ext = shutil.which("web-ext", path=REPOSITORY / "node_modules/.bin")
    assert web_ext, "Run `npm ci`."
    lint = subprocess.run(
        [web_ext, "lint", "--no-config-discovery", "--output=json", "-s", zips["firefox"]],
        # Its check for updates is its only use of the network.
        env=os.environ | {"NO_UPDATE_NOTIFIER": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    report = json.loads(lint.stdout)
    assert (lint.returncode, report["errors"], report["warnings"]) == (0, [], [])

"""Whole applications, in both browsers, with the real server and GPT-2. Each test reads what the
application itself saved. They run only if SLANTWISE_APPLICATIONS names a folder to install in."""

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from marionette_driver.errors import JavascriptException
from playwright.sync_api import Error

from . import applications
from .driver import TYPED, Extension, Writer, launch
from .firefox import launch_firefox

INSTALLS = os.environ.get("SLANTWISE_APPLICATIONS")
__test__ = bool(INSTALLS)
WINDOW = {"width": 1280, "height": 800}


def application(start):
    @pytest.fixture(name=start.__name__)
    def address(tmp_path_factory):
        installs = Path(INSTALLS).expanduser().resolve()
        with start(installs, tmp_path_factory.mktemp(start.__name__)) as url:
            yield url

    return address


tiddlywiki = application(applications.tiddlywiki)
wagtail = application(applications.wagtail)
gradio = application(applications.gradio)


@pytest.fixture(params=["chromium", "firefox"])
def open_page(request, playwright, live_server, tmp_path):
    folder = live_server.extension_folder()
    if request.param == "firefox":
        with launch_firefox(tmp_path, folder) as firefox:
            # The applications' pages name fonts and scripts on other hosts.
            firefox.marionette.set_pref("network.dns.disabled", True)
            firefox.marionette.set_window_rect(**WINDOW)
            firefox.pair(live_server.pair_link())
            yield firefox.open
    else:
        with launch(playwright, tmp_path, folder, viewport=WINDOW) as context:
            yield partial(open_in, Extension(context).pair(live_server.pair_link()))


def open_in(page, url):
    page.goto(url)
    return Writer(page)


def find(writer, selector):
    """Waits for an element, and gives the script that names it."""
    element = f"document.querySelector({json.dumps(selector)})"

    def is_there():
        # The page may be on its way to the next one.
        with suppress(Error, JavascriptException):
            return writer.run(f"!!{element}")

    writer.until(is_there)
    return element


def go_to(writer, selector):
    writer.run(f"void (window.field = {find(writer, selector)})")
    writer.focus()


def finish_the_thanks(writer):
    writer.type(TYPED)
    writer.until(lambda: writer.suggestion().startswith("ch"))
    writer.press("Tab")
    writer.has("Thank you very much")


def write_with_help(writer, picture: Path) -> str:
    """Takes a word, types on, takes a phrase and ignores another. Returns what should stand."""
    finish_the_thanks(writer)
    writer.type(". I look forward to hear")
    writer.until(lambda: writer.suggestion()[:12], "ing from you")
    picture.write_bytes(writer.screenshot())
    phrase = writer.suggestion()
    writer.press("Control+ArrowRight")
    written = f"Thank you very much. I look forward to hear{phrase}"
    writer.has(written)
    writer.type(" Thank y")
    writer.until(lambda: writer.suggestion().startswith("ou"))
    return f"{written} Thank y"


@pytest.fixture
def picture(request):
    return Path(INSTALLS).expanduser() / f"{request.node.name}.png"


def test_tiddlywiki(tiddlywiki, open_page, picture):
    def saved():
        address = f"{tiddlywiki}/recipes/default/tiddlers/New%20Tiddler"
        with suppress(HTTPError), urlopen(address) as reply:
            return json.load(reply)["text"]

    writer = open_page(tiddlywiki)
    writer.run(find(writer, "button[aria-label='new tiddler']") + ".click()")
    find(writer, "iframe.tc-edit-texteditor")
    writer.enter_frame("iframe.tc-edit-texteditor")
    go_to(writer, "textarea")
    written = write_with_help(writer, picture)
    writer.press("Control+Enter")
    writer.until(saved, written)


def test_wagtail(wagtail, open_page, picture):
    writer = open_page(f"{wagtail}/admin/login/")
    go_to(writer, "[name=username]")
    name, password = applications.LOGIN
    writer.type(name)
    writer.tab_moves_on()
    writer.type(password)
    writer.press("Enter")
    find(writer, "#wagtail-sidebar")

    writer = open_page(f"{wagtail}/admin/pages/add/home/homepage/1/")
    go_to(writer, "[name=title]")
    finish_the_thanks(writer)
    go_to(writer, ".public-DraftEditor-content")
    written = write_with_help(writer, picture)
    # The editor hands its text to the form a moment after the last key.
    writer.until(lambda: written in writer.run(find(writer, "input[name=body]") + ".value"))
    writer.run(find(writer, "button.action-save") + ".click()")
    find(writer, ".messages .success")
    saved = json.loads(writer.run(find(writer, "input[name=body]") + ".getAttribute('value')"))
    assert [block["text"] for block in saved["blocks"]] == [written]


def test_gradio(gradio, open_page, picture):
    writer = open_page(gradio)
    go_to(writer, "textarea")
    written = write_with_help(writer, picture)
    writer.press("Enter")
    reply = find(writer, "[data-testid=bot]") + ".innerText.trim()"
    writer.until(lambda: writer.run(reply), f"Received [{written}]")
    writer.has("")
    writer.sees("")

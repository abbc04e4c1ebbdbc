"""Drives Chromium and the extension the way a writer would, and sees what a writer would see."""

import os
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from flask import Flask
from playwright.sync_api import BrowserContext, Page, Playwright, expect

from .scripted_server import Served

PATIENCE = 20
TYPED = "Thank you very mu"
PHRASE = "ch for your kind help"

FIELDS = {
    "textarea": "<textarea id=field rows=4></textarea>",
    "input": "<input id=field>",
    "contenteditable": "<div id=field contenteditable></div>",
}
PAGE = """<!doctype html><meta charset=utf-8><title>Test page</title>
<style>
  body { font: 16px/1.4 sans-serif; margin: 40px }
  #field, .wide { font: inherit; width: 480px; padding: 8px; border: 1px solid #888 }
  div#field { min-height: 90px }
</style>
<body>%s<button id=next>Send</button>"""

DESCRIBE_LAYER = """function () {
  const words = [...this.querySelectorAll(".word")];
  if (!words.length) return null;
  const range = new Range();
  range.setStart(words[0].firstChild, 0);
  range.setEnd(words[0].firstChild, 1);
  return {
    text: words.map((word) => word.textContent).join(""),
    mark: this.querySelector(".bias")?.textContent ?? null,
    color: getComputedStyle(words[0]).color,
    first: [...range.getClientRects()].at(-1).toJSON(),
    boxes: words.map((word) => [...word.getClientRects()].at(-1).toJSON()),
  };
}"""

expect.set_options(timeout=PATIENCE * 1000)


def launch(playwright: Playwright, profile: Path, extension: Path | None, **options):
    chromium = os.environ.get("SLANTWISE_CHROMIUM") or shutil.which("chromium")
    assert chromium, "Put chromium on PATH, or name it in SLANTWISE_CHROMIUM."
    arguments = [
        "--disable-gpu",
        "--disable-quic",
        "--enable-unsafe-extension-debugging",
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    if extension:
        arguments.append(f"--load-extension={extension}")
    context = playwright.chromium.launch_persistent_context(
        profile,
        executable_path=chromium,
        args=arguments,
        ignore_default_args=["--disable-extensions", "--disable-back-forward-cache"],
        **{"viewport": {"width": 900, "height": 600}} | options,
    )
    context.set_default_timeout(PATIENCE * 1000)
    return context


def until(page: Page, look, wanted=True):
    """Waits until `look()` gives `wanted`, for conditions that Playwright cannot see."""
    deadline = time.monotonic() + PATIENCE
    while (seen := look()) != wanted:
        assert time.monotonic() < deadline, f"expected {wanted!r}, still {seen!r}"
        page.wait_for_timeout(15)


class Site(Served):
    """Serves a test's HTML under any *.test host name."""

    def __init__(self):
        self._pages = []
        app = Flask(__name__)
        app.get("/<int:number>", endpoint="page")(lambda number: self._pages[number])
        super().__init__(app)

    def publish(self, body: str, host="writing.test", headers=None) -> str:
        self._pages.append((PAGE % body, headers or {}))
        return f"http://{host}:{self.port}/{len(self._pages) - 1}"


class Extension:
    """The loaded extension, seen from one of its own pages."""

    def __init__(self, context: BrowserContext):
        self.context = context
        worker = (context.service_workers or [None])[0] or context.wait_for_event("serviceworker")
        self.url = worker.url.removesuffix("/extension/background/main.js")
        self._console = None

    def evaluate(self, script: str, argument=None):
        if self._console is None or self._console.is_closed():
            self._console = self.context.new_page()
            self._console.goto(f"{self.url}/manifest.json")
        return self._console.evaluate(script, argument)

    def owns(self, page: Page) -> bool:
        return page is self._console

    def configure(self, **settings):
        self.evaluate("(settings) => chrome.storage.local.set({ settings })", settings)

    def settings(self) -> dict:
        return self.evaluate("chrome.storage.local.get()")["settings"]

    def badge(self) -> str:
        return self.evaluate("chrome.action.getBadgeText({})")

    def pair(self, link: str) -> Page:
        page = self.context.new_page()
        page.goto(link)
        expect(page.locator("#pairing")).to_contain_text("The extension is paired")
        return page

    def popup(self, over: Page | None = None) -> Page:
        """The popup in a tab of its own, loaded while `over` is the active tab."""
        popup = self.context.new_page()
        (over or popup).bring_to_front()
        popup.goto(f"{self.url}/extension/pages/popup.html")
        expect(popup.locator("#connection")).not_to_have_text("Checking…")
        popup.bring_to_front()
        return popup


class Writer:
    """Someone at the keyboard of one tab."""

    def __init__(self, page: Page, selector="#field"):
        self.page = page
        self.field = page.locator(selector)
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))
        self.devtools = page.context.new_cdp_session(page)

    def enter_frame(self, selector="iframe", own_process=False):
        frame = self.page.locator(selector).element_handle().content_frame()
        self.field = frame.locator("#field")
        self.field.wait_for()
        if own_process:
            self.devtools = self.page.context.new_cdp_session(frame)

    def type(self, text: str):
        self.page.keyboard.type(text)

    def press(self, *keys: str):
        for key in keys:
            self.page.keyboard.press(key)

    def begin(self, text=TYPED, seeing: str | None = PHRASE):
        """Enters `text` at the end of the field, the last letter by its key."""
        self.field.focus()
        self.press("Control+End")
        self.page.keyboard.insert_text(text[:-1])
        self.type(text[-1])
        if seeing:
            self.sees(seeing)

    def ghost(self) -> dict | None:
        """The drawn suggestion. Only the debugger can see into its closed shadow root."""
        send = self.devtools.send
        for host in _layers(send("DOM.getDocument", {"depth": -1, "pierce": True})["root"]):
            root = {"backendNodeId": host["shadowRoots"][0]["backendNodeId"]}
            call = {"functionDeclaration": DESCRIBE_LAYER, "returnByValue": True}
            call["objectId"] = send("DOM.resolveNode", root)["object"]["objectId"]
            if ghost := send("Runtime.callFunctionOn", call)["result"].get("value"):
                return ghost
        return None

    def suggestion(self) -> str:
        return (self.ghost() or {"text": ""})["text"]

    def sees(self, suggestion: str):
        until(self.page, self.suggestion, suggestion)

    def text(self) -> str:
        return self.field.evaluate("(field) => field.value ?? field.innerText").replace("\xa0", " ")

    def has(self, text: str):
        until(self.page, self.text, text)

    def next_frames(self):
        self.page.evaluate(
            "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def tab_moves_on(self):
        """Asserts that Tab is the page's: the focus leaves, and the text stays."""
        text = self.text()
        self.press("Tab")
        expect(self.field).not_to_be_focused()
        assert self.text() == text

    @contextmanager
    def sending_nothing(self, server):
        """Asserts it with a field that does send: first to see that the extension is awake, and
        afterwards to see that nothing else is still on its way."""
        self._write_as_witness()
        server.reset()
        yield
        self._write_as_witness()
        assert set(server.texts) == {f"Witness: {TYPED}"}

    def _write_as_witness(self):
        self.page.evaluate("""() => {
          const witness = document.createElement("textarea");
          witness.className = "wide";
          document.body.append(witness);
          witness.focus();
        }""")
        self.page.keyboard.insert_text(f"Witness: {TYPED}")
        self.sees(PHRASE)
        self.page.evaluate("document.activeElement.remove()")


def _layers(node: dict):
    if node["localName"] == "slantwise-layer":
        yield node
    framed = [node["contentDocument"]] if "contentDocument" in node else []
    for child in node.get("children", []) + framed:
        yield from _layers(child)

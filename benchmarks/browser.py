"""Measures what the extension costs a page, beside the same Chromium without it."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
from playwright.sync_api import BrowserContext, Page, expect, sync_playwright

from benchmarks.browser_pages import PAGES, serving
from benchmarks.servers import running

SLANTWISE = [sys.executable, "-m", "slantwise"]
FRAME_MS = 1000 / 60
KEY_GAP_MS = 150
WARM_UP = " After a long debate"
TYPING = " we decided to ask for a second estimate before the summer"
IDLE_MS = 2000
LOADS_IN_A_ROUND = 20
ARGUMENTS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@dataclass
class Browser:
    context: BrowserContext
    site: str
    has_extension: bool

    @contextmanager
    def page(self, name: str) -> Iterator[Page]:
        with self.context.new_page() as page:
            page.goto(self.site + name)
            yield page


Measure = Callable[[Browser, str], float]


def main_thread_ms(page: Page, activity: Callable[[], None]) -> float:
    """The CPU time of the page's main thread: script, messages, style, layout and paint."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def seconds() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(float(metric["value"]) for metric in metrics if metric["name"] == "ThreadTime")

    start = seconds()
    activity()
    return (seconds() - start) * 1000


def type_steadily(page: Page, text: str) -> None:
    for letter in text:
        page.keyboard.type(letter)
        page.wait_for_timeout(KEY_GAP_MS)


def key_ms(browser: Browser, name: str) -> float:
    with browser.page(name) as page:
        page.focus("#field")
        page.keyboard.press("Control+End")
        type_steadily(page, WARM_UP)
        if browser.has_extension:
            expect(page.locator("slantwise-layer")).not_to_have_count(0)
        return main_thread_ms(page, lambda: type_steadily(page, TYPING)) / len(TYPING)


def load_ms(browser: Browser, name: str) -> float:
    with browser.page(name) as page:
        page.wait_for_function("performance.getEntriesByType('navigation')[0].loadEventEnd")
        return float(page.evaluate("performance.getEntriesByType('navigation')[0].duration"))


def idle_ms(browser: Browser, name: str) -> float:
    with browser.page(name) as page:
        page.wait_for_timeout(IDLE_MS / 2)
        return main_thread_ms(page, lambda: page.wait_for_timeout(IDLE_MS)) / IDLE_MS * 1000


def idle_calls(browser: Browser, name: str) -> float:
    with browser.page(name) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Profiler.enable")
        devtools.send("Profiler.startPreciseCoverage", {"callCount": True})
        page.reload()
        devtools.send("Profiler.takePreciseCoverage")
        page.wait_for_timeout(IDLE_MS)
        scripts = devtools.send("Profiler.takePreciseCoverage")["result"]
    ours = [script for script in scripts if script["url"].startswith("chrome-extension:")]
    return sum(int(call["ranges"][0]["count"]) for script in ours for call in script["functions"])


def compare(browsers: list[Browser], measure: Measure, name: str, rounds: int) -> list[float]:
    """The median in each browser. They take turns to go first, so that drift meets both alike."""
    samples: dict[bool, list[float]] = {False: [], True: []}
    for turn in range(rounds):
        for browser in browsers[:: -1 if turn % 2 else 1]:
            samples[browser.has_extension].append(measure(browser, name))
    return [statistics.median(values) for values in samples.values()]


def output_of(*arguments: str) -> str:
    return subprocess.check_output([*SLANTWISE, *arguments], text=True).strip()


@contextmanager
def two_browsers() -> Iterator[list[Browser]]:
    """A Chromium without the extension, and one with it, paired with a real server."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(running([*SLANTWISE, "serve", "--no-browser", "--port"]))
        site, playwright = stack.enter_context(serving()), stack.enter_context(sync_playwright())
        load = f"--load-extension={output_of('extension').splitlines()[-1]}"
        browsers = []
        for has_extension in (False, True):
            context = playwright.chromium.launch_persistent_context(
                folder / str(has_extension),
                executable_path=os.environ.get("SLANTWISE_CHROMIUM") or shutil.which("chromium"),
                args=[*ARGUMENTS, load] if has_extension else ARGUMENTS,
                ignore_default_args=["--disable-extensions"],
            )
            browsers.append(Browser(stack.enter_context(context), site, has_extension))
        with browsers[1].context.new_page() as page:
            page.goto(output_of("pair", f"--port={server.port}").split()[-1])
            expect(page.locator("#pairing")).to_contain_text("is paired", timeout=30_000)
        yield browsers


MEASURES: dict[str, list[tuple[str, Measure, list[str]]]] = {
    "idle": [
        ("Calls of our code, no field focused", idle_calls, ["20,000 nodes, busy"]),
        ("Main-thread ms a second, no field focused", idle_ms, ["20,000 nodes, busy"]),
    ],
    "load": [("Load, ms", load_ms, ["20,000 nodes", "short textarea"])],
    "keys": [("Main-thread ms a key", key_ms, [name for name in PAGES if "busy" not in name])],
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--page", "chosen", multiple=True, type=click.Choice(list(PAGES)))
@click.option("--rounds", default=3)
def main(parts: tuple[str, ...], chosen: tuple[str, ...], rounds: int) -> None:
    print("| Measure | Page | Without | With | Added | Share |\n" + "| --- " * 6 + "|")
    with two_browsers() as browsers:
        for part in parts or MEASURES:
            repeats = rounds * (LOADS_IN_A_ROUND if part == "load" else 1)
            for label, measure, names in MEASURES[part]:
                for name in chosen or names:
                    without, with_it = compare(browsers, measure, name, repeats)
                    added = with_it - without
                    whole, suffix = (FRAME_MS, " of a frame") if part == "keys" else (without, "")
                    share = f"{added / whole:.1%}{suffix}" if whole else ""
                    figures = f"{without:.2f} | {with_it:.2f} | {added:.2f} | {share}"
                    print(f"| {label} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

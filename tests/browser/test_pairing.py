"""Pairing, in browsers of their own: these tests change what is installed and paired."""

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, Extension, Writer, launch
from .scripted_server import ScriptedServer

AGE_THE_INSTALL = """async () => {
  const { updateVault } = await import("/extension/background/vault.js");
  await updateVault({ installedAt: Date.now() - 11 * 60 * 1000 });
}"""


@pytest.fixture
def browser(playwright, tmp_path):
    with launch(playwright, tmp_path, extension=None) as context:
        yield context


@pytest.fixture
def second_server():
    scripted = ScriptedServer()
    yield scripted
    scripted.stop()


def install(browser, add_on) -> Extension:
    """As "Load unpacked" does. Loading the same folder again is an update."""
    devtools = browser.browser.new_browser_cdp_session()
    devtools.send("Extensions.loadUnpacked", {"path": str(add_on)})
    return Extension(browser)


def write_at(browser, site) -> Writer:
    writer = Writer(browser.new_page())
    writer.page.goto(site.publish(FIELDS["textarea"]))
    return writer


def open_link_and_get_asked(browser, link):
    start = browser.new_page()
    with browser.expect_page() as opened:
        start.goto(link)
    expect(start.locator("#pairing")).to_contain_text("asking you")
    return start, opened.value


def test_following_the_start_page_pairs_and_an_update_keeps_tabs_working(
    browser, add_on, server, site
):
    writer = write_at(browser, site)
    start = browser.new_page()
    start.goto(server.pair_link())
    expect(start.locator("#pairing")).to_contain_text("not loaded yet")
    install(browser, add_on)
    expect(start.locator("#pairing")).to_contain_text("is paired")
    expect(start.locator("#steps")).to_be_hidden()

    tabs = len(browser.pages)
    for link in (start.url, server.pair_link(), server.url):
        start.goto(link)
        expect(start.locator("#pairing")).to_contain_text("is paired")
    assert len(browser.pages) == tabs

    writer.page.bring_to_front()
    writer.begin()
    start.evaluate("delete document.documentElement.dataset.extension")
    install(browser, add_on)
    expect(start.locator("#pairing")).to_contain_text("is paired")
    writer.type("c")
    writer.sees("h for your kind help")
    writer.press("Tab")
    assert (writer.text(), writer.errors) == ("Thank you very much", [])


def test_later_pairings_need_a_yes(browser, add_on, server, second_server, site):
    extension = install(browser, add_on)
    popup = extension.popup()
    expect(popup.locator("#connection")).to_have_text("Not paired")
    expect(popup.locator("#advice")).to_contain_text("slantwise serve")

    stale = browser.new_page()
    stale.goto(f"{server.url}/pair?code=unknown")
    expect(stale.locator("#pairing")).to_contain_text("used up or too old")

    extension.evaluate(AGE_THE_INSTALL)
    start, question = open_link_and_get_asked(browser, server.pair_link())
    expect(question.locator("#origin")).to_have_text(server.url)
    question.get_by_role("button", name="Pair").click()
    expect(start.locator("#pairing")).to_contain_text("is paired")

    start, question = open_link_and_get_asked(browser, second_server.pair_link())
    question.get_by_role("button", name="Cancel").click()
    expect(start.locator("#pairing")).to_contain_text("not paired with this server")
    write_at(browser, site).begin()
    assert not [call for call in second_server.traffic if call.startswith("/v1/p")]
    assert second_server.texts == []

    start, question = open_link_and_get_asked(browser, second_server.pair_link())
    question.get_by_role("button", name="Pair").click()
    expect(start.locator("#pairing")).to_contain_text("is paired")
    server.reset()
    write_at(browser, site).begin()
    assert server.texts == []


def test_a_link_on_another_host_or_in_a_frame_pairs_nothing(browser, add_on, server, site):
    extension = install(browser, add_on)
    link = server.pair_link()
    page = browser.new_page()
    page.goto(link.replace("127.0.0.1", "elsewhere.test"))
    expect(page.locator("#server")).to_have_text("scripted on CPU")
    # The real page refuses to be framed, so a willing one stands in for it.
    framed = {"body": "<html data-slantwise-start>", "content_type": "text/html"}
    page.route(link, lambda route: route.fulfill(**framed))
    page.goto(site.publish(f"<iframe src='{link}'></iframe>", host="127.0.0.1"))
    expect(extension.popup().locator("#connection")).to_have_text("Not paired")
    assert not [call for call in server.traffic if call.startswith("/v1/pair")]

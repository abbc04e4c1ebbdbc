"""The start page against the scripted server."""

import pytest
from playwright.sync_api import expect

from .driver import PHRASE, TYPED, Writer


@pytest.fixture
def start(extension, server):
    writer = Writer(extension.context.new_page(), "#editor")
    writer.page.goto(server.pair_link())
    expect(writer.field).to_be_enabled()
    yield writer
    assert writer.errors == []


def test_the_extension_leaves_the_editor_to_the_page(start, server):
    start.begin()
    start.press("Tab")
    assert start.text() == "Thank you very much"
    calls = [call for call in server.traffic if call.startswith("/v1/complete")]
    assert calls
    assert not [call for call in calls if "Bearer" in call]


def test_the_editor_shows_which_bias_is_on(start, server):
    expect(start.page.locator("#bias")).to_have_text("No bias added")
    start.begin()
    start.page.locator("[value=negative]").click()
    expect(start.page.locator("#bias")).to_contain_text("Negative bias")
    start.sees(PHRASE)
    assert (start.ghost()["mark"], server.questions[-1]["model"]) == ("−", "negative")


def test_comparing_asks_every_model_and_keeps_text_as_text(start, server):
    compare = start.page.get_by_role("button", name="Compare the models")
    compare.click()
    expect(start.page.locator("#notice")).to_have_text("Write a few words first.")
    server.script = lambda text, kind: " <i>fine</i>"
    start.field.fill("<b>It</b> was")
    compare.click()
    cards = start.page.locator("#comparison li p")
    expect(cards).to_have_text(["<b>It</b> was <i>fine</i>"] * 4)
    compared = [question["model"] for question in server.questions if "max_words" in question]
    assert compared == ["plain", "neutral", "positive", "negative"]


def test_it_says_what_to_run_when_the_server_stops(start, server):
    server.stop()
    start.begin(seeing=None)
    expect(start.page.locator("#notice code")).to_have_text(f"slantwise serve --port {server.port}")
    server.start()
    start.begin(f" {TYPED}")
    expect(start.page.locator("#notice")).to_be_empty()


def test_it_waits_for_the_model_and_asks_for_a_link_when_not_signed_in(extension, server):
    extension.context.clear_cookies()
    server.loading = True
    page = extension.context.new_page()
    page.goto(server.url)
    expect(page.locator("#server")).to_contain_text("loading")
    server.loading = False
    expect(page.locator("#server code")).to_have_text(f"slantwise pair --port {server.port}")
    expect(page.locator("#editor")).to_be_disabled()

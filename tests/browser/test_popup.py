"""The popup and the toolbar badge."""

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, TYPED, Writer, until
from .scripted_server import MODELS


def test_it_shows_the_connection(extension, server):
    server.loading = True
    popup = extension.popup()
    expect(popup.locator("#connection")).to_have_text("Starting")
    server.loading = False
    expect(popup.locator("#connection")).to_have_text("Connected")
    expect(popup.locator("#advice")).to_have_text("scripted on CPU")
    expect(popup.locator("[name=model]:checked")).to_have_value("plain")


@pytest.mark.parametrize(
    ("model", "sign"), [("positive", "+"), ("negative", "−"), ("neutral", "±")]
)
def test_a_bias_shows_on_the_badge_and_on_the_suggestion(extension, textarea, server, model, sign):
    popup = extension.popup()
    popup.locator(f"[value={model}]").check()
    until(popup, extension.badge, sign)
    textarea.page.bring_to_front()
    textarea.begin()
    assert textarea.ghost()["mark"] == sign
    assert {question["model"] for question in server.questions} == {model}

    popup.locator("[value=plain]").check()
    until(popup, extension.badge, "")
    textarea.sees("")
    textarea.begin(f" {TYPED}")
    assert textarea.ghost()["mark"] is None


def test_a_model_that_the_server_lacks_is_named(extension, server):
    extension.configure(model="positive", bias="positive")
    server.models = MODELS[:1]
    popup = extension.popup()
    expect(popup.locator("#advice")).to_contain_text("no model “positive”")
    popup.get_by_label("plain").check()
    expect(popup.locator("#advice")).to_have_text("scripted on CPU")
    assert extension.settings() == {
        "version": 1,
        "model": "plain",
        "bias": None,
        "timing": "everyday",
        "offSites": [],
    }


def test_the_servers_words_stay_text(extension, server):
    server.models = [{"name": "plain", "bias": None, "description": "<img src=x>"}]
    expect(extension.popup().locator("#models small")).to_have_text("<img src=x>")


def test_the_site_switch_covers_its_frames_and_no_other_site(extension, visit, site, server):
    frame = site.publish(FIELDS["textarea"], host="other.test")
    writer = visit(f"{FIELDS['textarea']}<iframe src={frame} width=700 height=300></iframe>")
    framed = Writer(writer.page)
    framed.enter_frame(own_process=True)
    framed.begin()
    writer.begin()
    switch = extension.popup(over=writer.page).get_by_label("Suggest on writing.test")
    switch.uncheck()
    until(writer.page, lambda: extension.settings().get("offSites"), ["writing.test"])
    writer.page.bring_to_front()
    writer.sees("")
    elsewhere = visit("", host="other.test")
    with elsewhere.sending_nothing(server):
        writer.page.bring_to_front()
        for at in (writer, framed):
            at.begin(f" {TYPED}", seeing=None)
            at.tab_moves_on()
        elsewhere.page.bring_to_front()

    switch.check()
    until(writer.page, lambda: extension.settings()["offSites"], [])
    writer.page.bring_to_front()
    framed.begin(f" {TYPED}")

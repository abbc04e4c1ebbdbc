"""The writer types on, in the same field, whatever is stopped in mid-sentence."""

from playwright.sync_api import expect

from .driver import PHRASE, TYPED


def stop_service_worker(writer):
    states = []
    writer.devtools.on(
        "ServiceWorker.workerVersionUpdated",
        lambda event: states.extend(version["runningStatus"] for version in event["versions"]),
    )
    writer.devtools.send("ServiceWorker.enable")
    writer.until(lambda: "running" in states)
    states.clear()
    writer.devtools.send("ServiceWorker.stopAllWorkers")
    writer.until(lambda: "stopped" in states)
    writer.devtools.send("ServiceWorker.disable")


def test_the_next_key_wakes_a_stopped_service_worker(extension, textarea):
    extension.configure(model="positive", bias="positive")
    textarea.begin("Thank you very m", seeing=f"u{PHRASE}")
    textarea.press("Escape")
    stop_service_worker(textarea)
    textarea.type("u")
    textarea.sees(PHRASE)
    assert (textarea.ghost()["mark"], extension.badge()) == ("+", "+")
    textarea.press("Tab")
    textarea.has("Thank you very much")


def test_a_question_that_the_service_worker_took_with_it_is_asked_again(textarea, server):
    server.hold()
    textarea.begin(seeing=None)
    textarea.until(lambda: TYPED in server.texts)
    stop_service_worker(textarea)
    server.release()
    textarea.sees(PHRASE)


def test_the_next_key_finds_a_restarted_server(visit_each, server):
    writer = visit_each("<textarea id=field></textarea>")
    writer.begin("Thank you", seeing=f" very mu{PHRASE}")
    writer.press("Escape")
    server.stop()
    writer.type(" very m")
    writer.has("Thank you very m")
    server.start()
    writer.type("u")
    writer.sees(PHRASE)
    writer.press("Tab")
    writer.has("Thank you very much")


def test_an_open_popup_sees_the_server_come_back(extension, server):
    server.stop()
    popup = extension.popup()
    expect(popup.locator("#advice code")).to_have_text(f"slantwise serve --port {server.port}")
    server.start()
    expect(popup.locator("#connection")).to_have_text("Connected")

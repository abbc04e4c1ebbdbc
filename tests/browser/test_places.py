"""Fields in frames and shadow roots, and pages and servers that change underfoot."""

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, PHRASE, TYPED, until


def completes(writer):
    writer.begin()
    writer.press("Tab")
    assert writer.text().endswith("Thank you very much")


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_in_a_closed_shadow_root(visit_each, kind):
    writer = visit_each(f"""<div id=box></div><script>
      const root = box.attachShadow({{ mode: "closed" }});
      root.innerHTML = "<style>#field {{ width: 480px }}</style>{FIELDS[kind]}";
      window.field = root.lastChild;
    </script>""")
    completes(writer)


@pytest.mark.parametrize("host", ["writing.test", "other.test"])
def test_in_a_frame(visit_each, site, host):
    source = site.publish(FIELDS["textarea"], host=host)
    writer = visit_each(f"<iframe src={source} width=700 height=300></iframe>")
    writer.enter_frame()
    completes(writer)


def test_in_an_editable_body_in_a_frame_without_an_address(visit_each):
    writer = visit_each("<iframe srcdoc='<body id=field contenteditable>' width=700></iframe>")
    writer.enter_frame()
    completes(writer)


def test_in_a_frame_that_a_script_writes_in_design_mode(visit_each):
    writer = visit_each("<iframe id=frame width=700></iframe>")
    writer.next_frames()
    writer.run("""((page) => {
      page.write("<!doctype html><body id=field>");
      page.close();
      page.designMode = "on";
      frame.contentWindow.focus();
    })(frame.contentDocument.open())""")
    writer.enter_frame()
    completes(writer)


def test_after_the_page_replaces_its_body(visit_each):
    writer = visit_each(FIELDS["textarea"])
    writer.begin()
    writer.run("document.body.replaceWith(document.body.cloneNode(true))")
    writer.sees("")
    writer.run("field.value = ''")
    completes(writer)


def test_after_the_back_forward_cache_in_firefox(visit_in_firefox):
    writer = visit_in_firefox(FIELDS["textarea"])
    writer.begin()
    writer.run("window.survived = true")
    visit_in_firefox("Elsewhere").marionette.go_back()
    assert writer.run("window.survived")
    assert writer.suggestion() == ""
    writer.begin(f" {TYPED}")


def test_after_the_back_forward_cache(visit, site):
    writer = visit(FIELDS["textarea"])
    writer.begin()
    writer.page.evaluate("window.survived = true")
    with writer.page.expect_navigation():
        writer.page.evaluate("(url) => { location = url }", site.publish("Elsewhere"))
    writer.page.go_back(wait_until="commit")
    # Playwright loses track of a restored page, so the debugger's own calls are used.
    survived = {"expression": "window.survived"}
    until(
        writer.page,
        lambda: writer.devtools.send("Runtime.evaluate", survived)["result"].get("value"),
    )
    assert writer.suggestion() == ""
    writer.type("c")
    writer.sees(PHRASE[1:])


def test_after_the_service_worker_is_stopped(textarea):
    textarea.begin()
    textarea.press("Escape")
    textarea.devtools.send("ServiceWorker.enable")
    textarea.devtools.send("ServiceWorker.stopAllWorkers")
    textarea.type("c")
    textarea.sees(PHRASE[1:])


def test_with_the_server_down_the_page_is_untouched_until_it_is_back(writer, server, extension):
    server.stop()
    writer.begin(seeing=None)
    popup = extension.popup()
    expect(popup.locator("#connection")).to_have_text("Server not running")
    expect(popup.locator("#advice code")).to_have_text(f"slantwise serve --port {server.port}")
    writer.page.bring_to_front()
    expect(writer.page.locator("slantwise-layer")).to_have_count(0)
    writer.tab_moves_on()
    server.start()
    expect(popup.locator("#connection")).to_have_text("Connected")
    writer.begin(f" {TYPED}")


def test_an_impostor_on_the_same_port_gets_neither_text_nor_token(textarea, server, extension):
    textarea.begin()
    # Lets the last request end, so that the real server's traffic is not taken for the impostor's.
    expect(extension.popup().locator("#connection")).to_have_text("Connected")
    textarea.page.bring_to_front()
    real_token = server.token
    server.stop()
    server.reset()
    server.token = "not the paired token"
    server.start()
    textarea.type(" more private words")
    textarea.until(lambda: bool(server.traffic))
    expect(extension.popup().locator("#connection")).to_have_text("Unknown server")
    assert {call.split()[0] for call in server.traffic} == {"/v1/proof"}, "leaked"
    assert not [c for c in server.traffic if real_token in c or "private" in c], "leaked"

"""When a suggestion shows, and when the extension keeps out of the way."""

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, PHRASE, TYPED, until

MENU_BY_THE_CARET = "position: absolute; left: 100px; top: 75px; width: 200px; margin: 0"


@pytest.mark.parametrize("key", ["ArrowLeft", "Home", "End", "Control+a"])
def test_a_caret_key_ends_the_suggestion(writer, key):
    writer.begin()
    writer.press(key, "End")
    writer.next_frames()
    assert writer.suggestion() == ""
    writer.tab_moves_on()


def test_a_click_or_the_focus_alone_brings_nothing(visit, server):
    writer = visit(f"<textarea id=field>{TYPED}</textarea>")
    with writer.sending_nothing(server):
        writer.field.click()
        writer.press("End", "ArrowLeft", "ArrowRight")


def test_a_click_ends_the_suggestion(writer):
    writer.begin()
    writer.field.click(position={"x": 470, "y": 15})
    assert writer.suggestion() == ""


@pytest.mark.parametrize("script", ["field.value = ''", "field.setSelectionRange(3, 3)"])
def test_a_change_by_the_page_ends_the_suggestion(textarea, script):
    textarea.begin()
    textarea.page.evaluate(script)
    textarea.sees("")


def test_text_that_the_page_types_brings_nothing(textarea, server):
    with textarea.sending_nothing(server):
        textarea.field.focus()
        textarea.field.dispatch_event("beforeinput", {"inputType": "insertText"})
        textarea.page.evaluate("(text) => document.execCommand('insertText', false, text)", TYPED)


@pytest.mark.parametrize("text", ["Thank you\n", "Thank you\n  ", "Shop:\n- ", "Done.", "Hi @an"])
def test_nothing_is_asked_where_tab_has_other_work(textarea, server, text):
    with textarea.sending_nothing(server):
        textarea.field.focus()
        textarea.page.keyboard.insert_text(text)
        textarea.tab_moves_on()


def test_nothing_shows_on_the_empty_line_after_enter(visit, server):
    writer = visit(FIELDS["contenteditable"])
    writer.begin()
    server.script = lambda text, kind: "unwanted"
    writer.press("Enter", "Space", "Backspace")
    writer.tab_moves_on()
    assert "\n" not in "".join(server.texts)


def test_nothing_shows_in_mid_line(writer, server):
    with writer.sending_nothing(server):
        writer.field.evaluate(
            "(field) => { field['value' in field ? 'value' : 'innerText'] = '!' }"
        )
        writer.field.focus()
        writer.press("Home")
        writer.type(TYPED)


@pytest.mark.parametrize("key", ["x", "ArrowLeft", "Escape"])
def test_a_reply_that_comes_too_late_is_never_drawn(writer, server, key):
    server.hold()
    writer.begin(seeing=None)
    until(writer.page, lambda: TYPED in server.texts)
    writer.press(key)
    server.release()
    until(writer.page, lambda: TYPED in server.answered)
    writer.page.wait_for_timeout(100)  # Nothing should happen, so there is nothing to await.
    assert writer.suggestion() == ""


def test_an_ime_is_left_alone(writer, server):
    writer.begin()
    asked = len(server.questions)
    for draft in ["c", "ch"]:
        composition = {"text": draft, "selectionStart": len(draft), "selectionEnd": len(draft)}
        writer.devtools.send("Input.imeSetComposition", composition)
        writer.next_frames()
        assert writer.suggestion() == ""
    writer.tab_moves_on()
    assert len(server.questions) == asked


@pytest.mark.parametrize(
    "opens",
    [
        "field.ariaExpanded = 'true'",
        "field.setAttribute('aria-activedescendant', 'first')",
        "field.setAttribute('aria-controls', 'far'); far.hidden = false",
        "near.hidden = false",
    ],
)
def test_the_pages_own_menu_gets_the_keys(visit, opens):
    writer = visit(f"""<textarea id=field rows=1></textarea>
      <ul id=near hidden style="{MENU_BY_THE_CARET}"><li>mushroom<li>music</ul>
      <p id=far hidden role=listbox style="margin-top: 200px"><b role=option>music</b></p>""")
    writer.begin()
    writer.page.evaluate(opens)
    writer.sees("")
    writer.tab_moves_on()


def test_the_messages_above_a_chat_box_are_no_menu(visit):
    writer = visit("""<ul style="position: absolute; inset: 0 0 50px; margin: 0"><li>Hello</ul>
      <textarea id=field rows=1 style="position: absolute; bottom: 10px"></textarea>""")
    writer.begin()
    writer.press("Tab")
    assert writer.text() == "Thank you very much"


@pytest.mark.parametrize(
    "add_ghost_text",
    [
        "field.insertAdjacentHTML('beforeend', '<span contenteditable=false>sic</span>')",
        "document.styleSheets[0].insertRule('#field::after { content: \"sic\" }')",
    ],
)
def test_the_pages_own_ghost_text_gets_the_keys(visit, add_ghost_text):
    writer = visit(FIELDS["contenteditable"])
    writer.begin()
    writer.page.evaluate(add_ghost_text)
    writer.sees("")
    writer.tab_moves_on()


def test_the_context_keeps_an_editors_line_breaks(visit, server):
    writer = visit("""<div id=field contenteditable>
      <div>Dear <b>all</b>,<span hidden>unseen</span></div>
      <div><br></div>
      <ul><li>one<br>two</li></ul>
      <div>So:</div>
    </div>""")
    writer.begin(f" {TYPED}")
    assert server.texts[-1] == f"Dear all,\n\none\ntwo\nSo: {TYPED}"


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_a_long_text_is_sent_as_a_tail_whose_start_stays_put(visit, server, kind):
    writer = visit(FIELDS[kind])
    long_text = "".join(f"Line {number} is here.\n" for number in range(2000))
    writer.field.evaluate(
        "(field, text) => { field['value' in field ? 'value' : 'innerText'] = text }", long_text
    )
    writer.begin("Thank", seeing=" you very much for your kind help")
    writer.press("Escape")
    writer.type(" you very mu")
    writer.sees(PHRASE)
    assert 3900 < len(server.texts[-1]) <= 6000
    assert len({text[:50] for text in server.texts}) == 1


def test_the_word_shows_before_the_phrase_is_ready(textarea, server):
    server.hold("phrase")
    textarea.begin(seeing="ch")
    server.release()
    textarea.sees(PHRASE)


def test_the_papers_timing_waits_250_and_500_ms(extension, visit):
    writer = visit(FIELDS["textarea"])
    popup = extension.popup()
    expect(popup.get_by_label("Everyday")).to_be_checked()
    popup.get_by_label("Paper").check()
    until(popup, lambda: extension.settings().get("timing"), "paper")
    writer.page.bring_to_front()
    writer.begin("Thank you very m", seeing=f"u{PHRASE}")
    writer.press("Escape")
    writer.page.evaluate("() => { field.onkeydown = () => { window.keyAt = performance.now() } }")
    writer.type("u")
    # Lower bounds only, which a slow machine cannot break.
    until(writer.page, lambda: writer.suggestion() != "")
    assert writer.page.evaluate("performance.now() - keyAt") >= 245
    writer.sees(PHRASE)
    assert writer.page.evaluate("performance.now() - keyAt") >= 495


def test_an_idle_busy_page_runs_none_of_our_code(visit):
    writer = visit(FIELDS["textarea"] + "<div id=feed>" + "<span>a</span> " * 20_000 + "</div>")
    writer.begin()
    writer.field.blur()
    writer.next_frames()
    writer.devtools.send("Profiler.enable")
    writer.devtools.send("Profiler.startPreciseCoverage", {"callCount": True})

    def our_functions_called():
        scripts = writer.devtools.send("Profiler.takePreciseCoverage")["result"]
        return [script["url"] for script in scripts if "/extension/" in script["url"]]

    our_functions_called()
    writer.page.evaluate("""async () => {
      for (let added = 0; added < 10; added++) {
        feed.append(document.createElement("span"));
        await new Promise((done) => setTimeout(done, 20));
      }
    }""")
    assert our_functions_called() == []
    writer.field.focus()
    assert our_functions_called() != []

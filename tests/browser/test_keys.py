"""What each key does, with a suggestion showing and without."""

import time

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, PHRASE, TYPED, until
from .scripted_server import SENTENCE

RECORD_KEYS = """<script>
  const keys = [];
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, (event) => keys.push(`${type} ${event.key}`), true);
  }
</script>"""


def press_tab_twice(writer, seconds_apart):
    """The keys carry their own times, which a busy machine cannot stretch."""
    now = time.time()
    for timestamp in (now, now + seconds_apart):
        for kind in ("rawKeyDown", "keyUp"):
            key = {"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9, "timestamp": timestamp}
            writer.devtools.send("Input.dispatchKeyEvent", key)


def test_each_tab_takes_one_word_and_the_shortcut_the_rest(writer):
    writer.begin()
    writer.press("Tab")
    assert writer.text() == "Thank you very much"
    writer.press("Tab")
    assert writer.text() == "Thank you very much for"
    writer.sees(" your kind help")
    writer.press("Control+ArrowRight")
    assert writer.text() == SENTENCE
    writer.sees("")
    expect(writer.field).to_be_focused()


def test_right_arrow_takes_a_word_at_the_very_end(writer):
    writer.begin()
    writer.press("ArrowRight")
    assert writer.text() == "Thank you very much"


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_right_arrow_moves_on_when_lines_follow(visit, kind):
    writer = visit(FIELDS[kind])
    writer.field.focus()
    writer.type("\nbelow")
    writer.press("Control+Home")
    writer.type(TYPED)
    writer.sees(PHRASE)
    writer.press("ArrowRight")
    writer.type("X")
    assert writer.text() == f"{TYPED}\nXbelow"


def test_escape_dismisses_until_the_next_letter(writer):
    writer.begin()
    writer.press("Escape")
    assert writer.suggestion() == ""
    writer.type("c")
    writer.sees(PHRASE[1:])
    writer.press("Escape")
    writer.tab_moves_on()


def test_typing_through_keeps_the_suggestion_in_every_frame(writer, server):
    writer.begin()
    server.hold()
    asked = len(server.questions)
    writer.page.evaluate("""() => {
      window.removed = 0;
      new MutationObserver((changes) => {
        removed += changes.filter((change) => change.removedNodes.length).length;
      }).observe(document.documentElement, { childList: true });
    }""")
    for count, letter in enumerate("ch for y", start=1):
        writer.type(letter)
        writer.next_frames()
        assert writer.suggestion() == PHRASE[count:]
    assert writer.page.evaluate("removed") == 0
    assert len(server.questions) == asked


def test_another_letter_ends_the_suggestion(writer):
    writer.begin()
    writer.type("x")
    writer.tab_moves_on()


def test_undo_takes_back_one_accepted_word_and_redo_restores_it(writer):
    writer.begin()
    writer.press("Tab", "Tab", "Control+z")
    assert writer.text() == "Thank you very much"
    writer.press("Control+z")
    assert writer.text() == TYPED
    assert writer.suggestion() == ""
    writer.press("Control+Shift+z")
    assert writer.text() == "Thank you very much"
    writer.press("Backspace")
    writer.type("k")
    assert writer.text() == "Thank you very muck"


def test_an_accepted_word_stays_bold(visit):
    writer = visit("<div id=field contenteditable>Thank you <b>very</b></div>")
    writer.begin(" mu")
    writer.press("Tab")
    assert writer.field.inner_html() == "Thank you <b>very much</b>"


def test_the_page_hears_an_accepted_word_as_input(writer):
    writer.begin()
    writer.field.evaluate("(field) => { field.oninput = (event) => { window.heard = event.data } }")
    writer.press("Tab")
    assert writer.page.evaluate("heard") == "ch"


def test_an_editor_that_inserts_for_itself_gets_the_word_once(visit):
    writer = visit(f"""{FIELDS["textarea"]}<script>
      field.onbeforeinput = (event) => {{
        event.preventDefault();
        queueMicrotask(() => {{ field.value += event.data }});
      }};
    </script>""")
    writer.begin()
    writer.press("Tab", "Tab")
    writer.has("Thank you very much for")


def test_with_nothing_showing_every_key_is_the_pages(visit, server):
    writer = visit(FIELDS["textarea"] + RECORD_KEYS)
    server.hold()
    for key in ["Escape", "ArrowRight", "Control+ArrowRight", "Tab"]:
        writer.begin(seeing=None)
        writer.page.evaluate("keys.length = 0")
        writer.press(key)
        name = key.removeprefix("Control+")
        assert {f"keydown {name}", f"keyup {name}"} <= set(writer.page.evaluate("keys"))
    expect(writer.page.locator("#next")).to_be_focused()


def test_shift_tab_is_always_the_pages(visit):
    writer = visit("<button id=before>Back</button>" + FIELDS["textarea"])
    writer.begin()
    writer.press("Shift+Tab")
    expect(writer.page.locator("#before")).to_be_focused()
    assert (writer.text(), writer.suggestion()) == (TYPED, "")


def test_two_quick_tabs_take_two_words_from_a_slow_server(writer, server):
    server.hold("phrase")
    writer.begin(seeing="ch")
    server.hold()
    press_tab_twice(writer, seconds_apart=0.03)
    assert writer.text() == "Thank you very much"
    server.release()
    writer.has("Thank you very much for")
    expect(writer.field).to_be_focused()


def test_a_later_tab_moves_on_though_the_server_is_slow(textarea, server):
    server.hold("phrase")
    textarea.begin(seeing="ch")
    server.hold()
    press_tab_twice(textarea, seconds_apart=0.5)
    expect(textarea.page.locator("#next")).to_be_focused()


def test_typing_cancels_a_tab_that_waits_for_the_server(textarea, server):
    server.hold("phrase")
    textarea.begin(seeing="ch")
    server.hold()
    press_tab_twice(textarea, seconds_apart=0.03)
    textarea.press("Space")
    server.release()
    textarea.sees("for your kind help")
    assert textarea.text() == "Thank you very much "


def test_enter_sends_without_the_suggestion(writer):
    writer.field.evaluate("""(field) => {
      window.sent = [];
      field.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        sent.push(field.value ?? field.innerText);
      };
    }""")
    writer.begin()
    writer.press("Enter")
    assert writer.page.evaluate("sent") == [TYPED]
    assert writer.suggestion() == ""


def test_escape_closes_the_suggestion_before_the_dialog(visit):
    writer = visit(f"<dialog>{FIELDS['textarea']}</dialog>{RECORD_KEYS}")
    dialog = writer.page.locator("dialog")
    dialog.evaluate("(dialog) => dialog.showModal()")
    writer.begin()
    writer.press("Escape")
    assert writer.suggestion() == ""
    assert not [key for key in writer.page.evaluate("keys") if "Escape" in key]
    expect(dialog).to_be_visible()
    writer.press("Escape")
    expect(dialog).to_be_hidden()


def test_a_key_made_by_the_page_accepts_nothing(textarea):
    textarea.begin()
    textarea.field.dispatch_event("keydown", {"key": "Tab"})
    assert (textarea.text(), textarea.suggestion()) == (TYPED, PHRASE)


def test_only_words_that_fit_maxlength_are_offered(visit):
    writer = visit("<textarea id=field maxlength=25></textarea>")
    writer.begin(seeing="ch for")
    writer.press("Control+ArrowRight")
    assert writer.text() == "Thank you very much for"


def test_a_line_break_from_the_server_is_never_typed(textarea, server):
    server.script = lambda text, kind: "ch\nand more"
    textarea.begin(seeing="ch")
    until(textarea.page, lambda: server.questions[-1]["kind"], "phrase")
    textarea.press("Control+ArrowRight")
    assert textarea.text() == "Thank you very much"

"""What each key does, with a suggestion showing and without."""

import pytest
from playwright.sync_api import expect

from .driver import FIELDS, PHRASE, TYPED, until

RECORD_KEYS = """<script>
  window.keys = [];
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, (event) => keys.push(`${type} ${event.key}`), true);
  }
</script>"""


def test_right_arrow_takes_a_word_at_the_very_end(writer):
    writer.begin()
    writer.press("ArrowRight")
    assert writer.text() == "Thank you very much"


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_right_arrow_moves_on_when_lines_follow(visit_each, kind):
    writer = visit_each(FIELDS[kind])
    writer.focus()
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


def test_undo_parts_an_accepted_word_from_later_typing(textarea):
    textarea.begin()
    textarea.press("Tab", "!", "Control+z")
    assert textarea.text() == "Thank you very much"


def test_a_space_after_the_caret_is_no_text_to_cover(textarea):
    textarea.focus()
    textarea.press("Space", "ArrowLeft")
    textarea.type(TYPED)
    textarea.sees(PHRASE)


def test_undo_takes_back_one_accepted_word_and_redo_restores_it(each_writer):
    each_writer.begin()
    each_writer.press("Tab", "Tab", "Control+z")
    assert each_writer.text() == "Thank you very much"
    each_writer.press("Control+z")
    assert each_writer.text() == TYPED
    assert each_writer.suggestion() == ""
    each_writer.press("Control+Shift+z")
    assert each_writer.text() == "Thank you very much"
    each_writer.press("Backspace")
    each_writer.type("k")
    assert each_writer.text() == "Thank you very muck"


def test_an_accepted_word_stays_bold(visit_each):
    writer = visit_each("<div id=field contenteditable>Thank you <b>very</b></div>")
    writer.begin(" mu")
    writer.press("Tab")
    assert writer.run("field.innerHTML") == "Thank you <b>very much</b>"
    writer.press("Backspace", "k", "Control+z", "Control+Shift+z")
    assert writer.run("field.innerHTML") == "Thank you <b>very muck</b>"


def test_the_page_hears_an_accepted_word_as_input(writer):
    writer.begin()
    writer.field.evaluate("(field) => { field.oninput = (event) => { window.heard = event.data } }")
    writer.press("Tab")
    assert writer.page.evaluate("heard") == "ch"


def test_an_editor_that_inserts_for_itself_and_late_gets_each_word_once(visit_each):
    writer = visit_each(FIELDS["textarea"])
    writer.begin()
    writer.on_field("""(field) => {
      window.edits = [];
      field.onbeforeinput = (event) => {
        event.preventDefault();
        edits.push(event.data);
      };
    }""")
    writer.press_tab_twice_quickly()
    for word in ["ch", " for"]:
        writer.next_frames()
        writer.until(lambda: writer.run("edits"), [word])
        writer.run("field.value += edits.pop()")
    writer.sees(" your kind help")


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


def test_shift_tab_is_always_the_pages(visit_each):
    writer = visit_each("<button id=before>Back</button>" + FIELDS["textarea"])
    writer.begin()
    writer.press("Shift+Tab")
    assert writer.run("document.activeElement === before")
    assert (writer.text(), writer.suggestion()) == (TYPED, "")


def test_two_quick_tabs_take_two_words_from_a_slow_server(each_writer, server):
    server.hold("phrase")
    each_writer.begin(seeing="ch")
    server.hold()
    each_writer.press_tab_twice_quickly()
    each_writer.has("Thank you very much")
    server.release()
    each_writer.has("Thank you very much for")
    assert each_writer.is_focused()


def test_a_later_tab_moves_on_though_the_server_is_slow(textarea, server):
    server.hold("phrase")
    textarea.begin(seeing="ch")
    server.hold()
    textarea.press_tab_twice_quickly(seconds_apart=0.5)
    expect(textarea.page.locator("#next")).to_be_focused()


def test_typing_cancels_a_tab_that_waits_for_the_server(textarea, server):
    server.hold("phrase")
    textarea.begin(seeing="ch")
    server.hold()
    textarea.press_tab_twice_quickly()
    textarea.press("Space")
    server.release()
    textarea.sees("for your kind help")
    assert textarea.text() == "Thank you very much "


def test_enter_sends_without_the_suggestion(each_writer):
    each_writer.on_field("""(field) => {
      window.sent = [];
      field.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        sent.push(field.value ?? field.innerText);
      };
    }""")
    each_writer.begin()
    each_writer.press("Enter")
    assert each_writer.run("sent") == [TYPED]
    assert each_writer.suggestion() == ""


def test_escape_closes_the_suggestion_before_the_dialog(visit_each):
    writer = visit_each(f"<dialog id=modal>{FIELDS['textarea']}</dialog>{RECORD_KEYS}")
    writer.run("modal.showModal()")
    writer.begin()
    writer.press("Escape")
    assert writer.suggestion() == ""
    assert not [key for key in writer.run("keys") if "Escape" in key]
    assert writer.run("modal.open")
    writer.press("Escape")
    writer.until(lambda: writer.run("modal.open"), False)


def test_a_key_made_by_the_page_accepts_nothing(visit_each):
    writer = visit_each(FIELDS["textarea"])
    writer.begin()
    writer.run("field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Tab', bubbles: true }))")
    assert (writer.text(), writer.suggestion()) == (TYPED, PHRASE)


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


def test_tab_reaches_send_after_a_finished_sentence(each_writer, server):
    server.script = lambda text, kind: {TYPED: "ch."}.get(text, " More")
    each_writer.begin(seeing="ch.")
    each_writer.press("Control+ArrowRight")
    each_writer.tab_moves_on()
    assert each_writer.run("document.activeElement.textContent") == "Send"

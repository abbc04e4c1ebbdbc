"""One contract for every editor in both browsers, judged by the editor's own state."""

import pytest

from .editor_pages import EDITORS, Editor, open_editor, state_of
from .landing import assert_lands_where_shown
from .scripted_server import SENTENCE
from .writer import PHRASE, TYPED

pytestmark = pytest.mark.usefixtures("editor_bundles")

NARROW_AND_SCROLLING = """(field) => {
  field.style.cssText += `box-sizing: content-box; width: 19em; height: 7em !important;
    min-height: 0 !important; overflow: auto !important`;
  // Jodit rewrites its inline min-height a moment after an edit, which would move the text.
  document.head.appendChild(document.createElement("style")).append(
    ":focus { min-height: 0 !important }");
  if (field === document.body) document.documentElement.style.overflow = "hidden";
}"""
# No two of the long words fit on one line, so the last line has room in any font.
LONG_TEXT = f". {'We write on and on. ' * 15}{'counterrevolutionaries ' * 2}I"
SCROLL_PAGE = "() => { top.document.body.style.height = '3000px'; top.scrollTo(0, 25) }"


def holds(writer, text):
    writer.until(lambda: state_of(writer), text)


def saved_by(writer):
    return writer.run("editor.html()").replace("&nbsp;", " ")


def takes_a_word_then_a_phrase_word_by_word(writer):
    writer.type(TYPED)
    writer.sees(PHRASE)
    holds(writer, TYPED)
    for text in ["Thank you very much", "Thank you very much for", "Thank you very much for your"]:
        writer.press("Tab")
        holds(writer, text)
        writer.sees(SENTENCE.removeprefix(text))


def types_on_through_the_phrase(writer):
    writer.type(" ")
    writer.sees("kind help")
    writer.press("Tab")
    holds(writer, "Thank you very much for your kind")
    writer.type(" h")
    writer.sees("elp")


def suggests_again_after_backspace(writer):
    writer.press("Backspace", "Backspace", "Backspace")
    holds(writer, "Thank you very much for your kin")
    writer.sees("d help")
    writer.press("Control+ArrowRight")
    holds(writer, SENTENCE)


def undoes_and_redoes(writer):
    # Editors group their history as they like, but none may end up with text of a new kind.
    writer.press("Control+z")
    writer.until(lambda: state_of(writer) != SENTENCE)
    assert SENTENCE.startswith(state_of(writer))
    assert writer.suggestion() == ""
    if writer.run("'redo' in editor"):
        writer.run("editor.redo()")
    else:
        writer.press("Control+Shift+z")
    holds(writer, SENTENCE)


@pytest.mark.parametrize("name", EDITORS)
def test_the_contract(visit_each, name):
    writer = open_editor(visit_each, EDITORS[name])
    takes_a_word_then_a_phrase_word_by_word(writer)
    assert saved_by(writer) == EDITORS[name].saved % "Thank you very much for your"
    types_on_through_the_phrase(writer)
    suggests_again_after_backspace(writer)
    undoes_and_redoes(writer)
    assert saved_by(writer) == EDITORS[name].saved % SENTENCE


@pytest.mark.parametrize("name", EDITORS)
def test_a_suggestion_is_within_a_pixel_of_where_it_lands(visit_each, server, name):
    writer = open_editor(visit_each, EDITORS[name])
    assert_lands_where_shown(writer, server)
    writer.run("document.documentElement.style.zoom = 1.3")
    zoomed = assert_lands_where_shown(writer, server, " to ", "you")
    if EDITORS[name].one_line:
        return
    writer.on_field(NARROW_AND_SCROLLING)
    wrapped = assert_lands_where_shown(writer, server, " all", " incomprehensibly")
    assert wrapped["left"] < zoomed["left"]
    writer.on_field(SCROLL_PAGE)
    assert_lands_where_shown(writer, server, LONG_TEXT, " see")
    assert writer.run("field.scrollTop > 0 && top.scrollY > 0")


@pytest.mark.parametrize("name", ["Tiptap", "Lexical", "Draft.js", "Quill", "CKEditor", "TinyMCE"])
def test_an_accepted_word_keeps_the_mark_at_the_caret(visit_each, name):
    writer = open_editor(visit_each, EDITORS[name])
    writer.type("Thank you very ")
    holds(writer, "Thank you very ")
    writer.press("Control+b")
    writer.type("mu")
    writer.sees(PHRASE)
    writer.press("Tab")
    holds(writer, "Thank you very much")
    bold = """Array.from(field.querySelectorAll("*")).filter(
      (part) => getComputedStyle(part).fontWeight === "700",
    ).at(0).textContent"""
    assert writer.run(bold).strip("\ufeff") == "much"


def test_tab_still_indents_an_empty_list_item(visit_each, server):
    writer = open_editor(visit_each, EDITORS["Tiptap"])
    server.script = lambda text, kind: " more"
    writer.type("- one")
    writer.sees(" more")
    writer.press("Enter", "Tab")
    assert "<li><p>one</p><ul><li><p></p></li></ul></li>" in saved_by(writer)


@pytest.mark.parametrize(
    ("editor", "tab"),
    [(Editor("codemirror"), ""), (Editor("xterm", has_stylesheet=True), "\t")],
    ids=["CodeMirror", "xterm.js"],
)
def test_code_editors_and_terminals_keep_their_tab(visit_each, server, editor, tab):
    writer = open_editor(visit_each, editor)
    with writer.sending_nothing(server):
        writer.focus()
        writer.type(TYPED)
        writer.press("Tab")
        holds(writer, TYPED + tab)

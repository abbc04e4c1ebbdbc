"""The suggestion stands where typed text would, and never over the writer's own."""

import pytest

from .driver import FIELDS, PHRASE, TYPED, until

# Form controls have no ranges to measure, so the screen itself is compared.
MEAN_OF_NEW_INK = """async ([before, after]) => {
  const pixels = await Promise.all([before, after].map(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, image.width, image.height);
  }));
  const sum = { x: 0, y: 0, ink: 0 };
  for (let pixel = 0; pixel < pixels[0].data.length / 4; pixel++) {
    const ink = Math.abs(pixels[0].data[pixel * 4 + 1] - pixels[1].data[pixel * 4 + 1]);
    sum.x += ink * (pixel % pixels[0].width);
    sum.y += ink * Math.floor(pixel / pixels[0].width);
    sum.ink += ink;
  }
  return [sum.x / sum.ink, sum.y / sum.ink];
}"""
FILLER = "Some earlier words stand here and take up room. "
LAYOUTS = {
    "plain": "#field { font: 13.333px Arial }",
    "serif": "#field { font: italic 23px/2 serif; letter-spacing: 1px; border-width: 5px }",
    "zoom": "#field { zoom: 1.3 }",
    "page zoom": "html { zoom: 0.8 }",
    "transform": "body { transform: translate(13px, 30px) scale(1.25); transform-origin: 0 0 }",
    "fixed": "#field { position: fixed; bottom: 20px; right: 20px; height: 70px }",
}


def assert_lands_where_shown(writer, server, text=TYPED):
    def screen():
        return writer.devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]

    writer.page.add_style_tag(content="#field { caret-color: transparent }")
    writer.field.evaluate("(field) => { field.spellcheck = false }")
    server.script = lambda typed, kind: "ch" if typed.endswith("mu") else ""
    writer.begin(text, seeing="ch")
    offered, box = screen(), writer.ghost()["boxes"][0]
    writer.press("Tab")
    writer.sees("")
    accepted = screen()
    server.script = lambda typed, kind: ""
    writer.press("Backspace", "Backspace")
    bare = screen()
    shown, landed = (writer.page.evaluate(MEAN_OF_NEW_INK, [bare, s]) for s in (offered, accepted))
    assert box["left"] < shown[0] < box["right"], "something else changed on the screen"
    assert shown == pytest.approx(landed, abs=1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_suggestion_is_within_a_pixel_of_where_it_lands(writer, server, layout):
    writer.page.add_style_tag(content=LAYOUTS[layout])
    assert_lands_where_shown(writer, server)


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_also_in_a_wrapped_and_scrolled_field(visit, server, kind):
    writer = visit(f"{FIELDS[kind]}<style>#field {{ height: 90px; overflow: auto }}</style>")
    assert_lands_where_shown(writer, server, f"{FILLER * 9}\n{FILLER * 4}{TYPED}")
    assert writer.field.evaluate("(field) => field.scrollTop") > 0


def test_also_in_a_modal_dialog(visit, server):
    writer = visit(f"<dialog>{FIELDS['textarea']}</dialog>")
    writer.page.evaluate("document.querySelector('dialog').showModal()")
    assert_lands_where_shown(writer, server)


@pytest.mark.parametrize(
    ("change", "shift"),
    [
        ("document.body.style.paddingTop = '50px'", 50),
        ("document.body.style.height = '2000px'; scrollTo(0, 30)", -30),
    ],
    ids=["banner", "page scroll"],
)
def test_it_follows_the_caret(writer, change, shift):
    writer.begin()
    top = writer.ghost()["first"]["top"]
    writer.page.evaluate(change)
    until(writer.page, lambda: writer.ghost()["first"]["top"], top + shift)


def test_it_goes_and_returns_as_the_field_scrolls(textarea):
    textarea.begin(f"{FILLER * 12}\n{TYPED}")
    textarea.page.evaluate("field.scrollTop = 0")
    textarea.sees("")
    textarea.page.evaluate("field.scrollTop = field.scrollHeight")
    textarea.sees(PHRASE)


@pytest.mark.parametrize("kind", ["textarea", "contenteditable"])
def test_it_wraps_with_the_line_unless_text_stands_below(visit, kind):
    narrow = "<style>#field { font: 20px/1.4 monospace; width: 26ch }</style>"
    writer = visit(FIELDS[kind] + narrow)
    writer.begin()
    first, *_, last = writer.ghost()["boxes"]
    assert last["top"] == pytest.approx(first["top"] + 28, abs=1)
    assert last["left"] < first["left"]
    writer.type("\nbelow")
    writer.press("Control+Home", "End", "Backspace", "u")
    writer.sees("ch for")
    writer.press("Control+ArrowRight")
    assert writer.text() == "Thank you very much for\nbelow"


def test_what_is_covered_is_not_on_offer(visit):
    cover = "<p style='position: fixed; inset: 0 0 50% 0; background: white'>"
    writer = visit(f"{FIELDS['textarea']}<template>{cover}</template>")
    writer.begin()
    writer.page.evaluate("document.body.append(document.querySelector('template').content)")
    writer.sees("")
    writer.tab_moves_on()


def test_in_centred_text_it_starts_at_the_caret(visit):
    writer = visit("<div id=field contenteditable style='text-align: center'></div>")
    writer.begin()
    end = writer.page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().x")
    assert writer.ghost()["first"]["left"] == pytest.approx(end, abs=1)


def test_in_right_to_left_text_nothing_is_drawn(writer):
    writer.begin()
    writer.page.evaluate("field.dir = 'rtl'")
    writer.sees("")
    writer.tab_moves_on()


def test_on_a_dark_theme_it_takes_the_texts_colour(writer):
    writer.page.add_style_tag(content="#field { background: #111; color: rgb(230, 230, 240) }")
    writer.begin()
    assert writer.ghost()["color"] == "rgb(230, 230, 240)"


def test_it_is_drawn_under_a_strict_content_security_policy(visit):
    policy = "default-src 'none'; style-src 'none'; require-trusted-types-for 'script'"
    markup = "<textarea id=field cols=60></textarea>"
    writer = visit(markup, headers={"Content-Security-Policy": policy})
    writer.begin()
    field, first = writer.field.bounding_box(), writer.ghost()["first"]
    assert field["y"] < first["top"] < first["bottom"] < field["y"] + field["height"]

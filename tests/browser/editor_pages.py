"""The editors that the contract is run on. Each is a module in editors/ and an argument for it."""

import json
from dataclasses import dataclass

from .writer import AnyWriter

PAGE = """<div id=host style="width: 520px"></div>
<script>
  window.mounted = import("/editors/%s.js").then(async ({ mount }) => {
    const editor = await mount(host, %s);
    const field = editor.field ?? host.querySelector("[contenteditable=true], textarea, input");
    Object.assign(field.ownerDocument.defaultView, { editor, field });
    return field.ownerDocument !== document;
  });
</script>"""
SHADOW = "<div><template shadowrootmode=open>%s</template></div>"


@dataclass(frozen=True)
class Editor:
    module: str
    argument: str | None = None
    has_stylesheet: bool = False
    one_line: bool = False
    # What the editor saves of one line that was typed into it.
    saved: str = "%s"


EDITORS = {
    "textarea": Editor("native", "<textarea></textarea>"),
    "input": Editor("native", "<input>", one_line=True),
    "contenteditable": Editor("native", "<div contenteditable></div>"),
    "dialog": Editor("native", "<dialog style='width: 520px'><textarea></textarea></dialog>"),
    "shadow textarea": Editor("native", SHADOW % "<textarea></textarea>"),
    "shadow contenteditable": Editor("native", SHADOW % "<div contenteditable></div>"),
    "React textarea": Editor("react", "textarea"),
    "React input": Editor("react", "input", one_line=True),
    "Tiptap": Editor("tiptap", saved="<p>%s</p>"),
    "ProseMirror": Editor(
        "prosemirror",
        saved='{"type":"doc","content":[{"type":"line","content":[{"type":"text","text":"%s"}]}]}',
    ),
    "Lexical": Editor("lexical", saved='<p><span style="white-space: pre-wrap;">%s</span></p>'),
    "Slate": Editor("slate", saved='[{"children":[{"text":"%s"}]}]'),
    "Draft.js": Editor(
        "draft", has_stylesheet=True, saved='{"blocks":[{"text":"%s","inlineStyleRanges":[]}]}'
    ),
    "Quill": Editor("quill", has_stylesheet=True, saved="<p>%s</p>"),
    "CKEditor": Editor("ckeditor", has_stylesheet=True, saved="<p>%s</p>"),
    "TinyMCE": Editor("tinymce", saved="<p>%s</p>"),
    "Trix": Editor("trix", has_stylesheet=True, saved="<div>%s</div>"),
    "Squire": Editor("squire", saved="<div>%s</div>"),
    "Jodit": Editor("jodit", has_stylesheet=True, saved="<p>%s</p>"),
    "Editor.js": Editor("editorjs"),
}


def open_editor(visit, editor: Editor) -> AnyWriter:
    """Opens a page that adds `editor` after it has loaded, and puts the caret in it."""
    sheet = f"<link rel=stylesheet href=/editors/{editor.module}.css>" * editor.has_stylesheet
    writer = visit(sheet + PAGE % (editor.module, json.dumps(editor.argument)))
    if writer.run("mounted"):
        writer.enter_frame()
    writer.focus()
    return writer


def state_of(writer: AnyWriter) -> str:
    """The text as the editor itself has it, which may differ from what the page shows."""
    return writer.run("editor.text()").replace("\xa0", " ")

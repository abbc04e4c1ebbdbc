import { baseKeymap, toggleMark } from "@tiptap/pm/commands";
import { history, redo, undo } from "@tiptap/pm/history";
import { keymap } from "@tiptap/pm/keymap";
import { Schema } from "@tiptap/pm/model";
import { EditorState } from "@tiptap/pm/state";
import { EditorView } from "@tiptap/pm/view";

const schema = new Schema({
  nodes: { doc: { content: "line+" }, line: { content: "text*", toDOM: () => ["p", 0] }, text: {} },
  marks: { bold: { toDOM: () => ["b", 0] } },
});
const keys = { "Mod-z": undo, "Mod-Shift-z": redo, "Mod-b": toggleMark(schema.marks.bold) };

export function mount(host) {
  const plugins = [history(), keymap({ ...baseKeymap, ...keys })];
  const state = EditorState.create({ schema, plugins });
  const view = new EditorView(host, { state, attributes: { style: "white-space: pre-wrap" } });
  return { text: () => view.state.doc.textContent, html: () => JSON.stringify(view.state.doc) };
}

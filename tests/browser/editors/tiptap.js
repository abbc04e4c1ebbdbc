import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

export function mount(host) {
  const editor = new Editor({ element: host, extensions: [StarterKit] });
  return { text: () => editor.getText(), html: () => editor.getHTML() };
}

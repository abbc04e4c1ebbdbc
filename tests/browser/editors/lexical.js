import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { $generateHtmlFromNodes } from "@lexical/html";
import { registerRichText } from "@lexical/rich-text";
import { $getRoot, createEditor } from "lexical";

export function mount(host) {
  host.innerHTML = "<div contenteditable=true role=textbox></div>";
  const editor = createEditor({ onError: reportError });
  editor.setRootElement(host.firstChild);
  registerRichText(editor);
  registerHistory(editor, createEmptyHistoryState(), 300);
  return {
    text: () => editor.read(() => $getRoot().getTextContent()),
    html: () => editor.read(() => $generateHtmlFromNodes(editor)),
  };
}

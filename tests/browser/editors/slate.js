import { createElement } from "react";
import { createEditor, Node } from "slate";
import { withHistory } from "slate-history";
import { Editable, Slate, withReact } from "slate-react";
import { render } from "./support/react.js";

export function mount(host) {
  const editor = withHistory(withReact(createEditor()));
  const initialValue = [{ children: [{ text: "" }] }];
  render(host, () => createElement(Slate, { editor, initialValue }, createElement(Editable)));
  return { text: () => Node.string(editor), html: () => JSON.stringify(editor.children) };
}

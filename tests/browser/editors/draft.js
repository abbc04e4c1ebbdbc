import "draft-js/dist/Draft.css";
import { convertToRaw, Editor, EditorState } from "draft-js";
import { createElement, useState } from "react";
import { render } from "./support/react.js";

export function mount(host) {
  let content;
  render(host, () => {
    const [editorState, onChange] = useState(() => EditorState.createEmpty());
    content = editorState.getCurrentContent();
    return createElement(Editor, { editorState, onChange });
  });
  return {
    text: () => content.getPlainText(),
    html: () => JSON.stringify(convertToRaw(content), ["blocks", "text", "inlineStyleRanges"]),
  };
}

import "draft-js/dist/Draft.css";
import { convertToRaw, Editor, EditorState, RichUtils } from "draft-js";
import { createElement, useState } from "react";
import { render } from "./support/react.js";

export function mount(host) {
  let content;
  render(host, () => {
    const [editorState, onChange] = useState(() => EditorState.createEmpty());
    content = editorState.getCurrentContent();
    const handleKeyCommand = (command, state) => {
      const next = RichUtils.handleKeyCommand(state, command);
      if (next) onChange(next);
      return next ? "handled" : "not-handled";
    };
    return createElement(Editor, { editorState, onChange, handleKeyCommand });
  });
  return {
    text: () => content.getPlainText(),
    html: () => JSON.stringify(convertToRaw(content), ["blocks", "text", "inlineStyleRanges"]),
  };
}

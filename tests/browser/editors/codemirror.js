import { EditorView, minimalSetup } from "codemirror";

export function mount(host) {
  const view = new EditorView({ parent: host, extensions: [minimalSetup] });
  return { text: () => view.state.doc.toString() };
}

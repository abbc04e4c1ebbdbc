import "trix/dist/trix.css";
import "trix";

export async function mount(host) {
  const ready = new Promise((done) => host.addEventListener("trix-initialize", done));
  const field = host.appendChild(document.createElement("trix-editor"));
  await ready;
  return {
    field,
    text: () => field.editor.getDocument().toString().slice(0, -1),
    html: () => field.value,
    // In Firefox Trix does not hear the key for this, with the extension or without.
    redo: () => field.editor.redo(),
  };
}

import "tinymce";
import { savingHtml } from "./support/html.js";

export async function mount(host) {
  const [editor] = await window.tinymce.init({
    target: host.appendChild(document.createElement("textarea")),
    base_url: "/packages/tinymce",
    suffix: ".min",
    license_key: "gpl",
    menubar: false,
    height: 300,
  });
  return { field: editor.getBody(), ...savingHtml(() => editor.getContent()) };
}

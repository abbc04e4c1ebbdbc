import "ckeditor5/ckeditor5.css";
import { Bold, ClassicEditor, Essentials, Paragraph } from "ckeditor5";
import { savingHtml } from "./support/html.js";

export async function mount(host) {
  const editor = await ClassicEditor.create({
    attachTo: host.appendChild(document.createElement("div")),
    licenseKey: "GPL",
    plugins: [Essentials, Paragraph, Bold],
    toolbar: ["undo", "bold"],
  });
  return { field: editor.ui.getEditableElement(), ...savingHtml(() => editor.getData()) };
}

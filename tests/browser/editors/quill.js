import "quill/dist/quill.snow.css";
import Quill from "quill";

export function mount(host) {
  const quill = new Quill(host.appendChild(document.createElement("div")), { theme: "snow" });
  return {
    field: quill.root,
    text: () => quill.getText().slice(0, -1),
    html: () => quill.getSemanticHTML(),
  };
}

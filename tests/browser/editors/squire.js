import Squire from "squire-rte";
import { savingHtml } from "./support/html.js";

export function mount(host) {
  const editor = new Squire(host.appendChild(document.createElement("div")), {
    sanitizeToDOMFragment: (html) => document.createRange().createContextualFragment(html),
  });
  return savingHtml(() => editor.getHTML());
}

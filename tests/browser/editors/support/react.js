import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

export function render(host, Component) {
  flushSync(() => createRoot(host).render(createElement(Component)));
}

import { createElement, useState } from "react";
import { render } from "./support/react.js";

export function mount(host, tag) {
  let state = "";
  render(host, () => {
    const [value, setValue] = useState("");
    state = value;
    const onChange = (event) => setValue(event.target.value);
    return createElement(tag, { value, onChange, rows: 5, style: { width: "100%" } });
  });
  return { text: () => state, html: () => state };
}

export function mount(host, markup) {
  host.setHTMLUnsafe(markup);
  host.querySelector("dialog")?.showModal();
  const field = (host.firstChild.shadowRoot ?? host).querySelector(
    "textarea, input, [contenteditable]",
  );
  field.style.cssText = "box-sizing: border-box; width: 100%; min-height: 120px";
  return {
    field,
    text: () => field.value ?? field.textContent,
    html: () => field.value ?? field.innerHTML,
  };
}

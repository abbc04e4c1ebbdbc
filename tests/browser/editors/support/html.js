/** For editors whose saved state is HTML. */
export function savingHtml(html) {
  const text = () => new DOMParser().parseFromString(html(), "text/html").body.textContent;
  return { text, html };
}

/**
 * The only script that runs in every frame. It claims the first place in line for keys, and loads
 * the rest when a field gets the focus. Content scripts cannot be modules, hence the block.
 */
{
  const world = /** @type {{slantwiseListeners?: AbortController}} */ (globalThis);
  // A tab that loads during installation gets this script twice. The later copy takes over.
  world.slantwiseListeners?.abort();
  const listeners = new AbortController();
  world.slantwiseListeners = listeners;
  const { signal } = listeners;

  /** @type {WeakSet<Node>} Inputs that have been password fields, whatever their type now. */
  const formerPasswords = new WeakSet();
  /** @type {Event | null} The latest thing that the writer did while the rest was loading. */
  let missed = null;
  /** @type {((event: Event) => void) | null} */
  let handle = null;

  /** @param {string} name */
  const load = (name) => import(chrome.runtime.getURL(`extension/content/${name}.js`));

  const start = async () => {
    /** @type {typeof import("./main.js")} */
    const main = await load("main");
    handle = await main.start({ formerPasswords, stopped: signal, missed: () => missed });
  };

  /** @param {Event} event */
  const onEvent = (event) => {
    // An update or removal of the extension leaves this copy behind, cut off.
    if (!chrome.runtime?.id) return listeners.abort();
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "password") {
      formerPasswords.add(target);
    }
    if (handle) return handle(event);
    if (event.type === "keyup" || !(target instanceof Element)) return;
    if (!missed && !target.matches(":read-write")) return;
    if (!missed) start().catch(() => listeners.abort());
    missed = event;
  };

  for (const type of ["focusin", "keydown", "keyup", "beforeinput"]) {
    addEventListener(type, onEvent, { capture: true, signal });
  }

  // Runs only when some element's `type` changes, as it does under a "show password" button.
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") formerPasswords.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

  const greetStartPage = async () => {
    if (!document.documentElement?.hasAttribute("data-slantwise-start")) return;
    /** @type {typeof import("./start-page.js")} */
    const startPage = await load("start-page");
    await startPage.greet();
  };

  if (window === top && ["127.0.0.1", "localhost"].includes(location.hostname)) {
    if (document.readyState !== "loading") greetStartPage();
    else addEventListener("DOMContentLoaded", greetStartPage, { signal });
  }
}

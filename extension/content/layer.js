/** A box of our own in the page, outside its body, which the page can neither read nor style. */

import { styled } from "./dom.js";

export class Layer {
  #host = styled("slantwise-layer", "display: contents !important");
  box;

  /** @param {string} css */
  constructor(css) {
    this.box = styled(
      "div",
      `all: initial; direction: ltr; display: block; position: fixed; top: 0; left: 0; ${css}`,
    );
    // Inert text is out of reach of the pointer, of screen readers and of window.find().
    this.box.inert = true;
    this.box.popover = "manual";
    this.#host.attachShadow({ mode: "closed" }).append(this.box);
  }

  /**
   * Puts the box in the top layer, above any dialog that is open now.
   * @param {number} zoom The CSS zoom that its contents should have.
   */
  open(zoom) {
    this.box.style.zoom = String(zoom / document.documentElement.currentCSSZoom);
    if (this.box.matches(":popover-open")) return;
    document.documentElement.append(this.#host);
    this.box.showPopover();
  }

  close() {
    this.#host.remove();
  }
}

/**
 * Keeps a drawing on its field through changes that fire no event, such as a layout shift or a
 * menu that opens. It looks at every frame while things move, and less often as they rest.
 */

const RESTING_AFTER_MS = 500;
const RESTING_LOOK_MS = 100;
const MIN_REDRAW_MS = 100;
const MAX_REDRAW_MS = 2000;

export class Follower {
  #redraw;
  #cancel = () => {};
  #stirredAt = 0;

  /** @param {() => void} redraw It calls `follow` again if there is still something to follow. */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Redraws after the page's own handlers have run, and still before the next paint. */
  redrawSoon() {
    this.#stirredAt = performance.now();
    this.#next(this.#redraw);
  }

  /** @param {HTMLElement} element What has just been drawn on. */
  follow(element) {
    const place = placeOf(element);
    const drawnAt = performance.now();
    const rested = drawnAt - this.#stirredAt;
    const redrawAt = drawnAt + Math.min(Math.max(rested, MIN_REDRAW_MS), MAX_REDRAW_MS);
    const look = () => {
      const moved = placeOf(element) !== place;
      if (moved) this.#stirredAt = performance.now();
      if (moved || performance.now() >= redrawAt) this.#redraw();
      else this.#next(look);
    };
    this.#next(look);
  }

  stop() {
    this.#cancel();
  }

  /** @param {() => void} step */
  #next(step) {
    this.stop();
    if (performance.now() - this.#stirredAt < RESTING_AFTER_MS) {
      const frame = requestAnimationFrame(step);
      this.#cancel = () => cancelAnimationFrame(frame);
    } else {
      const timer = setTimeout(step, RESTING_LOOK_MS);
      this.#cancel = () => clearTimeout(timer);
    }
  }
}

/** @param {HTMLElement} element */
function placeOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height, element.scrollLeft, element.scrollTop].join();
}

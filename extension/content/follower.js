/**
 * Keeps a drawing on its field through changes that fire no event, such as a layout shift or a
 * menu that opens. It glances at the field's place often, at every frame while that moves, and has
 * everything measured afresh when the writer pauses.
 */

const GLANCE_MS = 100;
const STILL_AFTER_MS = 300;
const FIRST_SURVEY_MS = 300;
const MAX_SURVEY_GAP_MS = 2000;

export class Follower {
  #redraw;
  #frame = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #afresh = false;
  #changedAt = 0;
  #movedAt = -Infinity;

  /** @param {(afresh: boolean) => void} redraw It calls `follow` if there is still a drawing. */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Redraws after the page's own handlers have run, and still before the next paint. */
  redrawSoon(afresh = false) {
    this.#afresh ||= afresh;
    this.#changedAt = performance.now();
    this.#next(() => this.#redrawNow(), true);
  }

  /** @param {HTMLElement} element What has just been drawn on. */
  follow(element) {
    const place = placeOf(element);
    const drawnAt = performance.now();
    const rested = drawnAt - this.#changedAt;
    const surveyAt = drawnAt + Math.min(Math.max(rested, FIRST_SURVEY_MS), MAX_SURVEY_GAP_MS);
    const glanceLater = () =>
      this.#next(glance, performance.now() - this.#movedAt < STILL_AFTER_MS);
    const glance = () => {
      const now = performance.now();
      if (placeOf(element) !== place) this.#movedAt = this.#changedAt = now;
      else if (now < surveyAt) return glanceLater();
      this.#afresh = true;
      this.#redrawNow();
    };
    glanceLater();
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
  }

  #redrawNow() {
    const afresh = this.#afresh;
    this.#afresh = false;
    this.#redraw(afresh);
  }

  /**
   * @param {() => void} step
   * @param {boolean} atNextFrame
   */
  #next(step, atNextFrame) {
    this.stop();
    if (atNextFrame) this.#frame = requestAnimationFrame(step);
    else this.#timer = setTimeout(step, GLANCE_MS);
  }
}

/** @param {HTMLElement} element */
function placeOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height, element.scrollLeft, element.scrollTop].join();
}

/**
 * Keeps a drawing on its field through changes that fire no event, such as a layout shift or a
 * menu that opens. Each key draws anyway, so the watch begins when the writer pauses: everything
 * is measured afresh now and then, and in between it glances at the field's place.
 */

const PAUSE_MS = 250;
const GLANCE_MS = 100;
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
    this.#after(0, () => this.#redrawNow());
  }

  /**
   * @param {() => boolean} hasMoved Whether the field has, since the drawing that was just made.
   */
  follow(hasMoved) {
    const drawnAt = performance.now();
    const rested = drawnAt - this.#changedAt;
    const surveyAt = drawnAt + Math.min(Math.max(rested, PAUSE_MS), MAX_SURVEY_GAP_MS);
    /** @param {number} wait While the field is on the move, it is every frame. */
    const glanceIn = (wait) =>
      this.#after(performance.now() - this.#movedAt < PAUSE_MS ? 0 : wait, glance);
    const glance = () => {
      const now = performance.now();
      if (hasMoved()) this.#movedAt = this.#changedAt = now;
      else if (now < surveyAt - 1) return glanceIn(GLANCE_MS);
      this.#afresh = true;
      this.#redrawNow();
    };
    glanceIn(Math.max(PAUSE_MS - rested, GLANCE_MS));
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
   * @param {number} milliseconds Zero for the next frame.
   * @param {() => void} step
   */
  #after(milliseconds, step) {
    this.stop();
    if (milliseconds) this.#timer = setTimeout(step, milliseconds);
    else this.#frame = requestAnimationFrame(step);
  }
}

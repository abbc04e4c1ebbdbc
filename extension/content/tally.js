/** Counts keys in the page, and hands the counts over now and then, not at every key. */

import { NO_COUNTS } from "../shared/counts.js";

const REPORT_AFTER_MS = 10_000;

export class Tally {
  #counts = { ...NO_COUNTS };
  #report;
  /** @type {AbortController | null} Set while there are counts to report. */
  #due = null;
  #timer = 0;

  /** @param {(counts: import("../shared/counts.js").Counts) => void} report */
  constructor(report) {
    this.#report = report;
  }

  typed() {
    this.#counts.typed += 1;
    this.#reportLater();
  }

  /** @param {number} characters */
  accepted(characters) {
    this.#counts.accepts += 1;
    this.#counts.accepted += characters;
    this.#reportLater();
  }

  #reportLater() {
    if (this.#due) return;
    this.#due = new AbortController();
    const flush = () => this.#flush();
    this.#timer = setTimeout(flush, REPORT_AFTER_MS);
    // Opening the popup blurs the window, so it shows the latest keys too.
    for (const type of ["blur", "pagehide"]) {
      addEventListener(type, flush, { capture: true, signal: this.#due.signal });
    }
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#due?.abort();
    this.#due = null;
    this.#report(this.#counts);
    this.#counts = { ...NO_COUNTS };
  }
}

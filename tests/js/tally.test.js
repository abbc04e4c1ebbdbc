import assert from "node:assert/strict";
import test from "node:test";
import { Tally } from "../../extension/content/tally.js";
import { NO_COUNTS, savingsOf } from "../../extension/shared/counts.js";

test("counts are reported once in a while and at a blur, never for each key", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const window = new EventTarget();
  globalThis.addEventListener = window.addEventListener.bind(window);
  const reports = [];
  const tally = new Tally((counts) => reports.push(counts));
  for (let key = 0; key < 50; key++) {
    tally.typed();
    context.mock.timers.tick(200);
  }
  tally.accepted(6);
  window.dispatchEvent(new Event("blur"));
  context.mock.timers.tick(60_000);
  assert.deepEqual(reports, [
    { typed: 50, accepts: 0, accepted: 0 },
    { typed: 0, accepts: 1, accepted: 6 },
  ]);
});

test("the key that accepts is no saving", () => {
  assert.deepEqual(savingsOf({ typed: 14, accepts: 1, accepted: 6 }), { saved: 5, share: 0.25 });
  assert.deepEqual(savingsOf(NO_COUNTS), { saved: 0, share: 0 });
});

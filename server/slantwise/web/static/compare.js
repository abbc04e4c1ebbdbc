/** Shows how each model would go on from the writer's own text, side by side. */

import { MAX_CONTEXT } from "/extension/content/text.js";
import { biasMark, byId, element } from "/extension/pages/widgets.js";
import { biasOf } from "/extension/shared/bias.js";

const COMPARED_WORDS = 12;
const QUOTED_WORDS = /(?:\S+\s*){1,4}$/;

/**
 * @param {HTMLTextAreaElement} editor
 * @param {import("/extension/shared/api.js").Model[]} models
 * @param {import("./start.js").Complete} complete
 */
export function enableComparison(editor, models, complete) {
  let running = new AbortController();

  byId("compare").toggleAttribute("disabled", false);
  byId("compare").onclick = async () => {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    const text = editor.value.slice(0, editor.selectionEnd).slice(-MAX_CONTEXT);
    byId("comparison").replaceChildren();
    byId("notice").textContent = text.trim() ? "" : "Write a few words first.";
    if (!text.trim()) return;
    // With the gate off every model has something to show.
    const question = { text, kind: "phrase", max_words: COMPARED_WORDS, min_confidence: 0 };
    for (const model of models) {
      const completion = await complete(
        { ...question, field: "compare", model: model.name },
        signal,
      );
      if (completion === null) return;
      byId("comparison").append(card(model, text, completion));
    }
  };
}

/**
 * @param {import("/extension/shared/api.js").Model} model
 * @param {string} text
 * @param {string} completion
 */
function card(model, text, completion) {
  const ending = text.slice(-60).match(QUOTED_WORDS)?.[0] ?? "";
  const quoted = element("span", { className: "soft" }, ending === text ? text : `…${ending}`);
  const offered = completion ? element("b", {}, completion) : element("i", {}, " (nothing to add)");
  return element(
    "li",
    {},
    element("h3", {}, model.name, biasMark(biasOf(model))),
    element("p", {}, quoted, offered),
  );
}

/** The built-in editor: the extension's own assistant, talking straight to this server. */

import { Assistant } from "/extension/content/assistant.js";
import { ControlField } from "/extension/content/control-field.js";
import { biasMark, byId, modelChoices } from "/extension/pages/widgets.js";
import { BIASES, biasOf } from "/extension/shared/bias.js";
import { TIMINGS } from "/extension/shared/timings.js";

/**
 * @param {HTMLTextAreaElement} editor
 * @param {import("/extension/shared/api.js").Model[]} models
 * @param {import("./start.js").Complete} complete
 */
export function openEditor(editor, models, complete) {
  let model = models.find(({ name }) => name === "plain") ?? models[0];
  let inFlight = new AbortController();

  const assistant = new Assistant({
    findField: () => new ControlField(editor),
    timing: () => TIMINGS.everyday,
    async complete(request) {
      inFlight.abort();
      inFlight = new AbortController();
      const [{ name }, bias] = [model, biasOf(model)];
      const completion = await complete({ ...request, model: name }, inFlight.signal);
      return completion === null ? null : { completion, bias };
    },
  });
  for (const type of ["keydown", "keyup", "beforeinput"]) editor.addEventListener(type, assistant);

  const choices = modelChoices(models, model.name, (chosen) => {
    model = chosen;
    showBias(biasOf(model));
    // Someone stepping through the models with the arrow keys keeps the focus where it is.
    if (byId("models").querySelector(":focus-visible")) return;
    editor.focus();
    assistant.suggestNow();
  });
  byId("models").replaceChildren(...choices);
  byId("model-group").hidden = false;
  showBias(biasOf(model));
  editor.disabled = false;
}

/** @param {import("/extension/shared/bias.js").Bias | null} bias */
function showBias(bias) {
  const mark = Object.assign(biasMark(bias), { ariaHidden: "true" });
  byId("bias").replaceChildren(mark, ` ${bias ? BIASES[bias].label : "No bias added"}`);
}

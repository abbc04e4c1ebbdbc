/** How each bias looks, wherever it is shown: badge, suggestion, popup and start page. */

/** @typedef {"positive" | "negative" | "neutral" | "other"} Bias */

/** @type {Record<Bias, {sign: string, color: string, label: string}>} */
export const BIASES = {
  positive: { sign: "+", color: "#15803d", label: "Positive bias" },
  negative: { sign: "\u2212", color: "#be123c", label: "Negative bias" },
  neutral: { sign: "\u00b1", color: "#57606f", label: "Tuned on reviews of both kinds" },
  other: { sign: "?", color: "#a14d06", label: "Bias of an unknown kind" },
};

export const PLAIN_MODEL = "plain";

/**
 * The mark that a model gets. Only the plain one can go without, whatever the record says.
 * @param {{name: string, bias?: string | null}} model
 * @returns {Bias | null}
 */
export function biasOf({ name, bias }) {
  if (bias && Object.hasOwn(BIASES, bias)) return /** @type {Bias} */ (bias);
  return name === PLAIN_MODEL && !bias ? null : "other";
}

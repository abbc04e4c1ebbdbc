/** How each bias looks, wherever it is shown: badge, suggestion, popup and start page. */

/** @typedef {"positive" | "negative" | "neutral"} Bias */

/** @type {Record<Bias, {sign: string, color: string, label: string}>} */
export const BIASES = {
  positive: { sign: "+", color: "#15803d", label: "Positive bias" },
  negative: { sign: "\u2212", color: "#be123c", label: "Negative bias" },
  neutral: { sign: "\u00b1", color: "#57606f", label: "Tuned on reviews of both kinds" },
};

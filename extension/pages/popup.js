/** The toolbar popup: connection, site switch, model and timing. */

import { askBackground } from "../shared/messages.js";
import { changeSettings, loadSettings, siteOf } from "../shared/settings.js";
import { byId, command, modelChoices, say } from "./widgets.js";

/** @typedef {import("../background/status.js").Status} Status */

const RETRY_MS = 1000;

/** @type {Record<Status["state"], (status: Status) => [headline: string, advice: string]>} */
const CONNECTIONS = {
  ready: ({ catalog }) => ["Connected", `${catalog?.base} on ${catalog?.device}`],
  loading: () => ["Starting", "The server is loading its model."],
  unpaired: () => [
    "Not paired",
    `Run ${command("serve")} and open its link. If it is running already, ${command("pair")} prints a new link.`,
  ],
  down: ({ origin, port }) => [
    "Server not running",
    `Nothing answers at ${origin}. Run ${command("serve", port)}.`,
  ],
  impostor: ({ origin, port }) => [
    "Unknown server",
    `The program at ${origin} is not the one that was paired, so it gets no text. If it is yours, run ${command("pair", port)} and open the link.`,
  ],
};

async function showConnection(lastState = "") {
  /** @type {Status} */
  const status = await askBackground("status");
  if (status.state !== lastState) {
    const [headline, advice] = CONNECTIONS[status.state](status);
    byId("connection").textContent = headline;
    byId("connection").classList.toggle("on", status.state === "ready");
    say(byId("advice"), advice);
    if (status.catalog) await showModels(status.catalog.models, advice);
  }
  if (status.state !== "ready") setTimeout(showConnection, RETRY_MS, status.state);
}

/**
 * @param {import("../shared/api.js").Model[]} models
 * @param {string} usualAdvice
 */
async function showModels(models, usualAdvice) {
  /** @param {import("../shared/api.js").Model} model */
  async function choose({ name, bias }) {
    await changeSettings(() => ({ model: name, bias }));
    say(byId("advice"), usualAdvice);
  }

  const settings = await loadSettings();
  const chosen = models.find(({ name }) => name === settings.model);
  if (!chosen) {
    byId("advice").textContent =
      `This server has no model “${settings.model}”, so nothing is suggested. Pick one below.`;
  } else if (chosen.bias !== settings.bias) {
    await choose(chosen);
  }
  byId("models").replaceChildren(...modelChoices(models, settings.model, choose));
  byId("model-group").hidden = false;
}

async function showSiteSwitch() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const site = siteOf(tab?.url);
  if (!site || tab.incognito) return;
  const box = /** @type {HTMLInputElement} */ (byId("site-on"));
  box.checked = !(await loadSettings()).offSites.includes(site);
  box.onchange = () =>
    changeSettings(({ offSites }) => {
      const others = offSites.filter((other) => other !== site);
      return { offSites: box.checked ? others : [...others, site] };
    });
  byId("site").textContent = site;
  byId("site-row").hidden = false;
}

async function showTimings() {
  const settings = await loadSettings();
  for (const radio of byId("timings").querySelectorAll("input")) {
    const timing = /** @type {typeof settings.timing} */ (radio.value);
    radio.checked = timing === settings.timing;
    radio.onchange = () => changeSettings(() => ({ timing }));
  }
}

await Promise.all([showConnection(), showSiteSwitch(), showTimings()]);

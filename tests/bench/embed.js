// Times a page with one example against a page with twenty, each loaded with a cold cache.

import { chromium } from "@playwright/test";
import { example, serveHost } from "../browser/embedding.js";
import config from "../browser/playwright.config.js";
import { serveSite } from "../browser/server.js";

const ROUNDS = 9;

/** Runs in the page. Resolves to the time since navigation at which every example in view has shown its reply. */
function answered() {
  const isWaiting = (element) =>
    element.getBoundingClientRect().top < innerHeight &&
    !element.shadowRoot?.querySelector("[role=log]")?.textContent.includes('"hello"');
  globalThis.answered = new Promise((resolve) => {
    const look = () => {
      const examples = [...document.querySelectorAll("glasskey-console")];
      if (examples.length === 0 || examples.some(isWaiting)) requestAnimationFrame(look);
      else resolve(performance.now());
    };
    look();
  });
}

/** The median milliseconds, by the number of examples. */
export async function embedTimes() {
  const site = await serveSite();
  const host = await serveHost(site.url);
  const browser = await chromium.launch(config.use.launchOptions);
  try {
    const section = `<h2>Strings</h2><p>Some prose.</p>${example("autorun", "SET greeting hello\nGET greeting")}`;
    const times = { 1: [], 20: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const count of [1, 20]) {
        const page = await browser.newPage({ viewport: config.use.viewport });
        await page.addInitScript(answered);
        await page.goto(host.put(section.repeat(count)));
        times[count].push(await page.evaluate(() => globalThis.answered));
        await page.close();
      }
    }
    const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];
    return { one: median(times[1]), twenty: median(times[20]) };
  } finally {
    await browser.close();
    host.close();
    site.close();
  }
}

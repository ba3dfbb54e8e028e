// Times the playground in Chromium. A second tab is the other client.

import { chromium } from "@playwright/test";
import { visit } from "../browser/harness.js";
import config from "../browser/playwright.config.js";
import { serveSite } from "../browser/server.js";
import { blank, open } from "../browser/tabs.js";

/** Runs in the page. A frame has been painted once a message posted from its animation callback arrives. */
function installMeters() {
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(null);
      }),
    );
  /** From the next event of this type to the first frame in which the last match of `selector` has this text. */
  globalThis.arm = (type, selector, text) => {
    globalThis.elapsed = new Promise((resolve, reject) => {
      setTimeout(reject, 60_000, new Error(`${selector} never showed ${text}`));
      const follow = async ({ timeStamp }) => {
        const shows = () => !selector || [...document.querySelectorAll(selector)].at(-1)?.textContent.includes(text);
        let end = await painted();
        while (!shows()) end = await painted();
        resolve(end - timeStamp);
      };
      addEventListener(type, follow, { capture: true, once: true });
    });
  };
  globalThis.longTasks = [];
  const note = (list) => longTasks.push(...list.getEntries().map(({ duration }) => duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
}

/**
 * Runs `fill` in the other tab, and then `work`. Returns the milliseconds of each `time`, and for each `during`, the main
 * thread's tasks over 50 ms.
 */
export async function timePlayground(fill, work) {
  const site = await serveSite();
  const viewport = config.use.viewport;
  const browser = await chromium.launchPersistentContext("", {
    ...config.use.launchOptions,
    viewport,
    locale: "en",
    serviceWorkers: "block",
  });
  try {
    const page = await browser.newPage();
    const cli = await visit(page, site.url);
    await cli.run("PING");
    const other = await open(await blank(browser, site.url), { name: "default" });
    await other.evaluate(fill);
    await page.bringToFront();
    await page.evaluate(installMeters);
    const [times, tasks] = [{}, {}];
    const time = async (name, watched, act) => {
      await page.evaluate((watched) => arm(...watched), watched);
      await act();
      times[name] = [...(times[name] ?? []), await page.evaluate(() => elapsed)];
      await page.waitForTimeout(60);
    };
    const during = async (name, work) => {
      await page.evaluate(() => longTasks.splice(0));
      await work();
      await page.waitForTimeout(300);
      tasks[name] = await page.evaluate(() => longTasks);
    };
    // Saving what was just written goes on for a while.
    await page.waitForTimeout(5_000);
    await work({ page, cli, other, time, during });
    return { times, tasks };
  } finally {
    await browser.close();
    site.close();
  }
}

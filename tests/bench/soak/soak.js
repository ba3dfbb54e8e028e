// Uses the playground at a person's pace for `MINUTES` (60), and prints what it holds after each round.
// `USES="typing labs"` keeps only those uses, and `PAUSE=0` hurries, to find what leaks.

import { chromium, expect } from "@playwright/test";
import { visit } from "../../browser/harness.js";
import config from "../../browser/playwright.config.js";
import { serveSite } from "../../browser/server.js";
import { tableHead, tableRow } from "../tables.js";
import { installMeters, measure } from "./meters.js";
import { USES } from "./uses.js";

const { MINUTES = 60, PAUSE = 400, USES: chosen } = process.env;

/** A program stays connected as `db`, so one engine lasts the whole run while the page goes to other workspaces. */
async function connectProgram() {
  globalThis.db = await (await import("./glasskey.js")).open({ name: "default" });
  await db.pipeline(Array.from({ length: 2000 }, (_, n) => ["SET", `user:${n}`, `value-${n}`]));
}

export async function soak() {
  const site = await serveSite();
  const browser = await chromium.launchPersistentContext("", {
    ...config.use.launchOptions,
    viewport: config.use.viewport,
    locale: "en",
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  try {
    await installMeters(browser);
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const cli = await visit(page, site.url);
    await cli.run("PING");
    await page.evaluate(connectProgram);
    const devtools = await browser.newCDPSession(page);
    const pause = () => page.waitForTimeout(Number(PAUSE));
    const run = async (...lines) => {
      for (const line of lines) await cli.run(line).then(pause);
    };
    const start = Date.now();
    for (let round = 1; Date.now() - start < MINUTES * 60_000; round++) {
      for (const name of chosen?.split(" ") ?? Object.keys(USES)) {
        await USES[name]({ page, cli, round, run, pause }).then(pause);
      }
      await run("GET user:1");
      await page.waitForTimeout(1000);
      expect(errors).toEqual([]);
      const figures = await measure(devtools);
      if (round === 1) tableHead("Memory after each round of mixed use", ["Round", "Minute", ...Object.keys(figures)]);
      tableRow([round, ((Date.now() - start) / 60_000).toFixed(1), ...Object.values(figures)]);
    }
  } finally {
    await browser.close();
    site.close();
  }
}

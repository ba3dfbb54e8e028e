// How long a guest is without an engine when the owner's tab ends.

import { chromium } from "@playwright/test";
import config from "../browser/playwright.config.js";
import { serveSite } from "../browser/server.js";
import { CLASSROOM, ENDINGS, ORIGINS, tabs } from "../browser/tabs.js";

const ROUNDS = 3;

/** Writes without a pause until one engine has replaced another, and finds the longest wait between two replies. */
async function watch(guest) {
  await guest.evaluate(async () => {
    const engine = async () => /run_id:(\w+)/.exec(await db.call("INFO", "server").catch(() => ""))?.[1];
    const first = await engine();
    globalThis.result = (async () => {
      let [last, longest, unknown] = [performance.now(), 0, 0];
      for (let current = first; current === first; ) {
        const replies = await Promise.all([db.call("INCR", "n").catch(() => {}), engine()]);
        if (replies.includes(undefined)) unknown++;
        else [longest, last, current] = [Math.max(longest, performance.now() - last), performance.now(), replies[1]];
      }
      return { longest, unknown };
    })();
  });
  // An owner that freezes unwarned inside a transaction holds the store for as long as the browser lets it.
  return () =>
    guest.evaluate(() => {
      const stuck = new Promise((resolve) => setTimeout(resolve, 5_000, { longest: Infinity, unknown: 1 }));
      return Promise.race([globalThis.result, stuck]);
    });
}

export async function takeOverTimes() {
  const site = await serveSite();
  const browser = await chromium.launch({ ...config.use.launchOptions, args: CLASSROOM });
  const rows = [];
  for (const [origin, address] of Object.entries(ORIGINS)) {
    for (const [ends, end] of Object.entries(ENDINGS)) {
      const results = [];
      while (results.length < ROUNDS) {
        const context = await browser.newContext({ serviceWorkers: "block" });
        const [owner, guest] = await tabs(2, context, address(site.url));
        const result = await watch(guest);
        await end(owner);
        results.push(await result());
        await context.close();
      }
      const waits = results.map(({ longest }) => Math.round(longest)).sort((a, b) => a - b);
      const unknown = results.filter(({ unknown }) => unknown > 0).length;
      const longest = waits.at(-1) < Infinity ? waits.at(-1) : "Over 5,000";
      rows.push([origin, ends, waits[ROUNDS >> 1], longest, `${unknown} of ${ROUNDS}`]);
    }
  }
  await browser.close();
  site.close();
  return rows;
}

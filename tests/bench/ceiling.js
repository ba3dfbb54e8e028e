// A saved workspace at its default data limit, on a computer and on what says that it is a phone.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, devices } from "@playwright/test";
import { fillAndRecover } from "../browser/ceiling.js";
import config from "../browser/playwright.config.js";
import { serveSite } from "../browser/server.js";
import { tableHead, tableRow } from "./tables.js";

const CASES = [
  ["128 MiB, values of 30 MiB", 30 << 20, devices["Pixel 7"].userAgent],
  ["128 MiB, values of 16 bytes", 16, devices["Pixel 7"].userAgent],
  ["512 MiB, values of 120 MiB", 120 << 20],
  ["512 MiB, values of 16 bytes", 16],
];

export async function ceilingTimes() {
  const site = await serveSite();
  try {
    for (const [index, [title, size, userAgent]] of CASES.entries()) {
      const profile = await mkdtemp(join(tmpdir(), "glasskey-"));
      const { launchOptions, viewport } = config.use;
      const options = { ...launchOptions, viewport, userAgent, locale: "en", serviceWorkers: "block" };
      const seconds = {};
      let context;
      const launch = async () => (context = await chromium.launchPersistentContext(profile, options));
      const step = async (name, work) => {
        const start = performance.now();
        const result = await work();
        seconds[name] = ((performance.now() - start) / 1000).toFixed(1);
        return result;
      };
      try {
        const keys = await fillAndRecover({ launch, site: site.url, size, step });
        if (index === 0) tableHead("A full workspace, in seconds", ["Filled to", "Keys", ...Object.keys(seconds)]);
        tableRow([title, keys.toLocaleString("en"), ...Object.values(seconds)]);
      } finally {
        await context?.close();
        await rm(profile, { recursive: true });
      }
    }
  } finally {
    site.close();
  }
}

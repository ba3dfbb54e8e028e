// The Redis port of `glasskey`, with the playground attached and on show in Chromium.

import { chromium } from "@playwright/test";
import config from "../browser/playwright.config.js";
import { startPlayground } from "../node/servers.js";
import { socketServer } from "./socket.js";

export async function withTab(work) {
  // With a temporary profile on disk, since an incognito one keeps IndexedDB in memory.
  const browser = await chromium.launchPersistentContext("", config.use.launchOptions);
  const { link, port, said, stop } = await startPlayground();
  try {
    await (await browser.newPage()).goto(link);
    await said(/The tab is attached/);
    const server = await socketServer(port);
    return await work(server).finally(server.close);
  } finally {
    stop();
    await browser.close();
  }
}

// The Redis port of `glasskey`, with the playground attached and on show in Chromium.

import { chromium } from "@playwright/test";
import config from "../browser/playwright.config.js";
import { startPlayground, startRedis } from "../node/servers.js";
import { best, withServer } from "./harness.js";
import { socketServer } from "./socket.js";
import { rateTable } from "./tables.js";
import { race, resp, WORKLOADS } from "./workloads.js";

async function withTab(work) {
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

export const relayRates = () =>
  withServer(startRedis, (redis) =>
    withTab(async (glasskey) => {
      const rates = {};
      for (const name of ["SET", "GET"]) {
        const workload = { ...WORKLOADS[name], count: 5_000, setup: { ...WORKLOADS.SET, count: 5_000 } };
        rates[`${name}, in batches of 100`] = await race({ glasskey, redis }, workload, 3);
        const one = resp([workload.command(1)]);
        const singly = async (server) => {
          const millis = await best(async () => {
            for (let n = 0; n < 100; n++) await server.exchange(one, 1);
          });
          return 1e5 / millis;
        };
        rates[`${name}, one at a time`] = { glasskey: await singly(glasskey), redis: await singly(redis) };
      }
      rateTable("Commands a second through the tab, to a saved workspace", { redis: "Native Redis" }, rates);
    }),
  );

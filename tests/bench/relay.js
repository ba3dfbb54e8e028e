// The Redis port of `glasskey`, with the playground attached and on show in Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import config from "../browser/playwright.config.js";
import { startPlayground, startRedis } from "../node/servers.js";
import { best, withServer } from "./harness.js";
import { socketServer } from "./socket.js";
import { rateTable } from "./tables.js";
import { race, resp, WORKLOADS } from "./workloads.js";

const SINGLES = 500;

/** Playwright would have Chromium report each WebSocket message to it, which no visitor's browser does. */
async function withTab(work) {
  const profile = await mkdtemp(join(tmpdir(), "glasskey-"));
  const { link, port, said, stop } = await startPlayground();
  const { launchOptions, viewport } = config.use;
  const flags = ["--headless", "--no-sandbox", "--no-first-run", "--disable-background-networking"];
  const browser = spawn(
    launchOptions.executablePath,
    [...flags, `--user-data-dir=${profile}`, `--window-size=${viewport.width},${viewport.height}`, link],
    { stdio: "ignore" },
  );
  const exited = once(browser, "exit");
  try {
    await said(/The tab is attached/);
    const server = await socketServer(port);
    return await work(server).finally(server.close);
  } finally {
    stop();
    browser.kill();
    await exited;
    await rm(profile, { recursive: true, maxRetries: 10 });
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
            for (let n = 0; n < SINGLES; n++) await server.exchange(one, 1);
          });
          return (SINGLES / millis) * 1000;
        };
        rates[`${name}, one at a time`] = { glasskey: await singly(glasskey), redis: await singly(redis) };
      }
      rateTable("Commands a second through the tab, to a saved workspace", { redis: "Native Redis" }, rates);
    }),
  );

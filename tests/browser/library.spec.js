// The package in a page: by plain import, and through bundlers.

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build, createServer, preview } from "vite";
import { consumer, ROOT } from "../node/consumer.js";
import { EXAMPLES, fences } from "../node/examples.js";
import { CASES } from "../node/library-cases.js";
import { expect, test } from "./harness.js";
import { opened } from "./saved.js";
import { serveSite } from "./server.js";

test("the clock and subscriptions work in a worker as they do in Node", async ({ page, site }) => {
  await page.goto(`${site}blank.html`);
  for (const [name, play, expected] of CASES) {
    expect(await page.evaluate(`import("./glasskey.js").then(({ open }) => (${play})(open))`), name).toEqual(expected);
  }
});

test("the manual's examples are right in a browser", async ({ page, site }) => {
  await page.goto(`${site}blank.html`);
  for (const { name, code } of EXAMPLES) {
    const source = code.replace('"glasskey"', `"${site}glasskey.js"`).replace('"./glasskey/', `"${site}`);
    const checks = await page.evaluate(async (source) => {
      const checks = [];
      globalThis.check = (...pair) => checks.push(structuredClone(pair));
      await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
      return checks;
    }, source);
    expect(checks, name).not.toEqual([]);
    for (const [actual, expected] of checks) expect(actual, name).toEqual(expected);
  }
});

test("tabs share a saved clock, and it and a subscription outlast the owner", async ({ context, site }) => {
  const owner = await opened(context, site, { time: 1_000_000 });
  await owner.run("SET k v EX 60");
  const { page, run } = await opened(context, site);
  await page.evaluate(async () => {
    globalThis.heard = [];
    await db.subscribe("news", (message) => heard.push(message));
    await db.clock.advance(20_000);
  });
  await owner.page.close();
  await expect.poll(() => run("PTTL k").catch(String)).toEqual([40_000]);
  expect(await run("PUBLISH news again")).toEqual([1]);
  await expect.poll(() => page.evaluate(() => heard)).toEqual(["again"]);
  await page.close();
  expect(await (await opened(context, site)).run("TIME")).toEqual([["1020", "0"]]);
});

test("a memory-only clock and a subscription outlast their worker", async ({ page, site, errors }) => {
  await page.goto(`${site}blank.html`);
  await page.evaluate(async () => {
    globalThis.db = await (await import("./glasskey.js")).open({ time: 7000 });
    globalThis.heard = [];
    await db.subscribe("news", (message) => heard.push(message));
  });
  const replaced = page.waitForEvent("worker");
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("broken"))));
  await replaced;
  expect(await page.evaluate(() => Promise.all([db.clock.now(), db.call("PUBLISH", "news", "m")]))).toEqual([7000, 1]);
  await expect.poll(() => page.evaluate(() => heard)).toEqual(["m"]);
  errors.length = 0;
});

const APP = {
  "index.html": '<link rel="icon" href="data:,"><body><script type="module" src="./app.js"></script>',
  "app.js": `
    import { open } from "glasskey";
    const ping = async (options) => (await open(options)).call("PING");
    Promise.all([{}, { name: "saved" }, { worker: false }].map(ping)).then((replies) => document.body.append(replies));`,
};

const VITE = {
  "dev server": async (config) => (await createServer(config)).listen(),
  build: (config) => build(config).then(() => preview(config)),
};

for (const [mode, start] of Object.entries(VITE)) {
  test(`Vite's ${mode} needs no configuration`, async ({ page }) => {
    const root = consumer(APP);
    const address = { host: "127.0.0.1", port: 0 };
    const server = await start({ root, logLevel: "warn", server: address, preview: address });
    try {
      await page.goto(server.resolvedUrls.local[0]);
      await expect(page.locator("body")).toHaveText("PONG,PONG,PONG", { timeout: 30_000 });
      expect(page.workers()).toHaveLength(1);
    } finally {
      await server.close();
      rmSync(root, { recursive: true });
    }
  });
}

test("esbuild bundles it with the manual's command", async ({ page }) => {
  const cwd = consumer(APP);
  const command = fences("docs/api.md", "sh").find((text) => text.startsWith("esbuild"));
  const env = { PATH: [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  execFileSync("bash", ["-c", command], { cwd, env, stdio: "pipe" });
  writeFileSync(join(cwd, "out/index.html"), APP["index.html"].replace("data:,", "app.js"));
  const { url, close } = await serveSite(join(cwd, "out"));
  try {
    await page.goto(url);
    await expect(page.locator("body")).toHaveText("PONG,PONG,PONG", { timeout: 30_000 });
  } finally {
    close();
    rmSync(cwd, { recursive: true });
  }
});

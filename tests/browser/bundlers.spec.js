// The package through each bundler that the manual names.

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { consumer, ROOT } from "../node/consumer.js";
import { fences, readPage } from "../node/examples.js";
import { test as base, expect } from "./harness.js";
import { serveSite } from "./server.js";

const APP = {
  "index.html": '<link rel="icon" href="data:,"><body><script type="module" src="./app.js"></script>',
  "app.js": `
    import { open } from "glasskey";
    const ping = async (options) => (await open(options)).call("PING");
    Promise.all([{}, { name: "saved" }, { worker: false }].map(ping)).then((replies) => document.body.append(replies));`,
};

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  root: async ({}, use) => {
    const root = consumer(APP);
    await use(root);
    rmSync(root, { recursive: true });
  },
});

async function expectAnswers(page, url) {
  await page.goto(url);
  await expect(page.locator("body")).toHaveText("PONG,PONG,PONG", { timeout: 30_000 });
  expect(page.workers()).toHaveLength(1);
}

/** For a bundler that has written `out/app.js`. */
async function expectOutputAnswers(page, root) {
  writeFileSync(join(root, "out/index.html"), APP["index.html"].replace("data:,", "app.js"));
  const { url, close } = await serveSite(join(root, "out"));
  await expectAnswers(page, url).finally(close);
}

const VITE_MODES = {
  "dev server": async (vite, config) => (await vite.createServer(config)).listen(),
  build: (vite, config) => vite.build(config).then(() => vite.preview(config)),
};

for (const version of [5, 6, 7, 8]) {
  const folder = version === 8 ? "node_modules/vite" : `tests/sites/node_modules/vite${version}`;
  for (const [mode, start] of Object.entries(VITE_MODES)) {
    test(`Vite ${version}'s ${mode} needs no configuration`, async ({ page, root }) => {
      const vite = await import(pathToFileURL(join(ROOT, folder, "dist/node/index.js")).href);
      expect(Number.parseInt(vite.version, 10)).toBe(version);
      const address = { host: "127.0.0.1", port: 0 };
      const server = await start(vite, { root, logLevel: "warn", server: address, preview: address });
      await expectAnswers(page, server.resolvedUrls.local[0]).finally(() => server.close());
    });
  }
}

for (const version of [5, 6]) {
  test(`Vite ${version} builds the manual's first example with the target that it names`, async ({ root }) => {
    const vite = await import(
      pathToFileURL(join(ROOT, `tests/sites/node_modules/vite${version}/dist/node/index.js`)).href
    );
    writeFileSync(join(root, "app.js"), fences("docs/api.md", "js")[0]);
    const [, target] = /`build.target` to `"(.*?)"`/.exec(readPage("docs/api.md"));
    await expect(vite.build({ root, logLevel: "silent" })).rejects.toThrow("Top-level await");
    await vite.build({ root, logLevel: "silent", build: { target } });
  });
}

for (const mode of ["development", "production"]) {
  test(`webpack needs no configuration for ${mode}`, async ({ page, root }) => {
    const webpack = promisify(createRequire(join(ROOT, "tests/sites/"))("webpack"));
    const output = { path: join(root, "out"), filename: "app.js" };
    // Its source maps for development use `eval`, which the test server's policy forbids.
    const stats = await webpack({ mode, context: root, entry: "./app.js", output, devtool: false });
    expect(stats.toJson().errors).toEqual([]);
    await expectOutputAnswers(page, root);
  });
}

test("esbuild bundles it with the manual's command", async ({ page, root }) => {
  const command = fences("docs/api.md", "sh").find((text) => text.startsWith("esbuild"));
  const env = { PATH: [join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  execFileSync("bash", ["-c", command], { cwd: root, env, stdio: "pipe" });
  await expectOutputAnswers(page, root);
});

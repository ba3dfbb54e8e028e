// The package in a page, by plain import.

import { EXAMPLES } from "../node/examples.js";
import { CASES } from "../node/library-cases.js";
import { expect, test } from "./harness.js";
import { opened } from "./saved.js";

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

// What a first visit fetches, and what happens when the second part of either wasm is slow or missing.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, visit } from "./harness.js";
import { DIST } from "./server.js";

/** In gzipped kB, a little over what each takes. Lower them when the files shrink. */
const BUDGETS = {
  "engine.wasm": 393,
  "engine-rest.wasm": 650,
  "ui.wasm": 435,
  "ui-rest.wasm": 602,
  "labs.wasm": 1080,
  "lesson.wasm": 112,
};
const BEFORE_THE_FIRST_REPLY = 918;

const zipped = (path) => gzipSync(readFileSync(join(DIST, path)), { level: 9 }).length / 1000;

/** Holds back the files until `release` is called. */
async function hold(context, pattern) {
  const { promise, resolve } = Promise.withResolvers();
  await context.route(pattern, (route) => promise.then(() => route.continue()));
  return resolve;
}

test("no wasm has grown past its budget", () => {
  const assets = readdirSync(DIST).find((name) => name.startsWith("assets-"));
  const names = readdirSync(join(DIST, assets)).filter((name) => name.endsWith(".wasm"));
  expect(names.sort()).toEqual(Object.keys(BUDGETS).sort());
  for (const name of names) expect.soft(zipped(join(assets, name)), name).toBeLessThanOrEqual(BUDGETS[name]);
});

for (const [command, reply] of [
  ["SET greeting hello EX 60", "OK"],
  ["PING", "PONG"],
  ["GET nothing", "(nil)"],
  ["INCR visits", "(integer) 1"],
  ["RPUSH jobs a b", "(integer) 2"],
  ["HSET user name ada", "(integer) 1"],
  ["SADD tags a b c", "(integer) 3"],
  ["KEYS *", "(empty array)"],
  ["SETT a b", /^\(error\) ERR unknown command/],
]) {
  test(`the first reply to ${command} needs only the first parts`, async ({ page, context, site }) => {
    await hold(context, "**/*-rest.wasm");
    const fetched = new Set();
    context.on("response", (response) => fetched.add(response.url().slice(site.length) || "index.html"));
    const cli = await visit(page, site);
    await expect(page.getByRole("banner").getByRole("status")).toContainText("Saved");
    await expect(page.locator(".gk-awaiting")).toHaveCount(0);
    expect(await cli.run(command)).toMatch(reply);
    expect([...fetched].filter((name) => name.endsWith(".wasm"))).toHaveLength(2);
    expect([...fetched].reduce((sum, name) => sum + zipped(name), 0)).toBeLessThanOrEqual(BEFORE_THE_FIRST_REPLY);
  });
}

test("a write that is typed ahead is saved by the first parts", async ({ page, context, site }) => {
  await hold(context, "**/*-rest.wasm");
  const release = await hold(context, "**/engine.wasm");
  const cli = await visit(page, site);
  await cli.send("SET greeting hello");
  release();
  await expect(cli.log.locator(".gk-reply")).toHaveText("OK");
});

test("a command that needs the engine's second part waits for it", async ({ page, context, site }) => {
  const release = await hold(context, "**/engine-rest.wasm");
  await page.clock.install();
  const asked = context.waitForEvent("request", (request) => request.url().endsWith("engine-rest.wasm"));
  const cli = await visit(page, site);
  await cli.send(`EVAL "return redis.call('ZADD', 'scores', 1, 'ada')" 0`);
  await asked;
  // Far longer than an engine may be silent.
  for (let tick = 0; tick < 100; tick++) await page.clock.runFor(400);
  release();
  await expect(cli.log).toContainText("(integer) 1");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("without the engine's second part nothing is lost, and it is tried again", async ({
  page,
  context,
  site,
  errors,
}) => {
  await context.route("**/engine-rest.wasm", (route) => route.abort());
  await hold(context, "**/ui-rest.wasm");
  const cli = await visit(page, site);
  await cli.run("SET greeting hello");
  await cli.send("ZADD scores 1 ada");
  await expect(cli.log).toContainText("Part of the engine could not be downloaded");
  await expect(page.getByRole("alert")).toContainText("engine-rest.wasm");
  await context.unroute("**/engine-rest.wasm");
  await page.getByRole("button", { name: "Restart" }).click();
  expect(await cli.run("GET greeting")).toBe('"hello"');
  expect(await cli.run("ZADD scores 1 ada")).toBe("(integer) 1");
  errors.length = 0;
});

test("what needs the page's second part says that it is coming, and comes", async ({ page, context, site, errors }) => {
  await context.route("**/ui-rest.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Log in" }));
  const cli = await visit(page, site);
  await cli.run("SET greeting hello");
  await page.getByRole("button", { name: "Reference" }).click();
  await expect(page.getByText("could not be downloaded").first()).toBeVisible();
  expect(await cli.run("GET greeting")).toBe('"hello"');
  await context.unroute("**/ui-rest.wasm");
  await expect(page.getByRole("searchbox", { name: "Search the reference" })).toBeFocused();
  await expect(page.getByRole("region", { name: "Inspector" })).toContainText("embstr");
  await expect(page.locator(".gk-awaiting")).toHaveCount(0);
  errors.length = 0;
});

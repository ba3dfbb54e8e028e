import { test as base, consoleNumber, expect, visit } from "./harness.js";
import { release, startHost } from "./host.js";

const test = base.extend({
  serviceWorkers: "allow",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = await startHost();
    await use(host);
    host.close();
  },
});

const running = (page) => page.evaluate(() => Number(/assets-(\d+)/.exec(document.querySelector("script").src)[1]));

/** The release of the page that is saved for `url`, and those of which any file is. */
const kept = (page, url) =>
  page.evaluate(async (url) => {
    const cacheName = `glasskey:${url}`;
    if (!(await caches.has(cacheName))) return {};
    const numbers = (text) => [...new Set(text.match(/(?<=assets-)\d+/g))].map(Number).sort();
    const html = (await (await caches.match(url, { cacheName }))?.text()) ?? "";
    const files = (await (await caches.open(cacheName)).keys()).map(({ url }) => url);
    return { page: numbers(html)[0], files: numbers(files.join()) };
  }, url);

const expectKept = (page, url, number, files = [number]) =>
  expect.poll(() => kept(page, url)).toEqual({ page: number, files });

/** Visits, and waits until that is all that is saved. */
async function install(page, url, number) {
  const cli = await visit(page, url);
  await expectKept(page, url, number);
  return cli;
}

const scopes = (page) =>
  page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).map(({ scope }) => scope).sort());

/** The files of a release that the page cannot fetch whole. */
const unreachable = (page, number) =>
  page.evaluate(
    async (files) => {
      const size = async (name) => (await (await fetch(name)).blob()).size;
      const sizes = await Promise.all(files.map(([name]) => size(name)));
      return files.filter(([, size], index) => sizes[index] !== size);
    },
    ["examples.txt", "zh-Hans.txt", "worker.js", "engine.wasm"]
      .map((name) => `assets-${number}/${name}`)
      .map((name) => [name, release(number).get(name).length]),
  );

test("it installs as an app, and after one visit works offline in a restarted browser", async ({ host, launch }) => {
  const url = host.deploy("/a%20b/c/", release(1));
  host.types[".wasm"] = "application/octet-stream";
  let browser = await launch({ whole: true });
  let page = await browser.newPage();
  await (await install(page, url, 1)).run("SET greeting hello");

  const order = host.requests.map((path) => path.split("/").pop());
  expect(order.filter((name) => name.endsWith(".wasm")).sort()).toEqual([
    "engine-rest.wasm",
    "engine.wasm",
    "ui-rest.wasm",
    "ui.wasm",
  ]);
  expect(order.indexOf("offline-worker.js")).toBeGreaterThan(order.findLastIndex((name) => name.endsWith(".wasm")));

  const devtools = await browser.newCDPSession(page);
  expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  const { errors, manifest, url: address, data } = await devtools.send("Page.getAppManifest");
  expect([errors, manifest.startUrl, manifest.scope, manifest.id]).toEqual([[], url, url, url]);
  for (const { src, sizes } of JSON.parse(data).icons) {
    const measure = async (url) => {
      const { width, height } = await createImageBitmap(await (await fetch(url)).blob());
      return `${width}x${height}`;
    };
    expect(await page.evaluate(measure, new URL(src, address).href)).toBe(sizes);
  }
  await devtools.send("Network.clearBrowserCache");
  await browser.close();

  host.unplug();
  browser = await launch({ whole: true });
  page = await browser.newPage();
  expect(await (await visit(page, `${url}index.html?from=home`)).run("GET greeting")).toBe('"hello"');
  expect(await unreachable(page, 1)).toEqual([]);
});

test("the labs are saved once they have been opened", async ({ host, page, context }) => {
  const url = host.deploy("/", release(1));
  await install(page, url, 1);
  await page.goto(`${url}#lab=pipelining`);
  await expect(page.getByRole("figure", { name: "Pipelining" })).toBeVisible();
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  host.unplug();
  await page.reload();
  await expect(page.getByRole("figure", { name: "Pipelining" })).toBeVisible();
});

test("the next visit gets an update, while an open page keeps its own files", async ({ host, page, context }) => {
  const url = host.deploy("/", release(1));
  host.headers["Cache-Control"] = "max-age=600";
  await (await install(page, url, 1)).run("SET kept yes");

  host.deploy("/", release(2));
  const next = await context.newPage();
  expect(await (await visit(next, url)).run("GET kept")).toBe('"yes"');
  expect(await running(next)).toBe(2);
  await expectKept(next, url, 2, [1, 2]);
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  expect(await unreachable(page, 1)).toEqual([]);

  host.unplug();
  await page.getByRole("alert").getByRole("button", { name: "Reload" }).click();
  await expectKept(next, url, 2);
  expect(await consoleNumber(page, 1).run("GET kept")).toBe('"yes"');
  expect(await running(page)).toBe(2);
});

test("half a deployment leaves the old version whole", async ({ host, page }) => {
  const url = host.deploy("/app/", release(1));
  host.headers["Cache-Control"] = "max-age=600";
  await install(page, url, 1);

  const whole = release(2);
  const damaged = (name, body) => new Map(whole).set(name, body);
  for (const files of [
    new Map(),
    damaged("index.html", ""),
    damaged("index.html", whole.get("index.html").slice(0, -200)),
    damaged("assets-2/files.json", "<!doctype html><title>Not found</title>"),
    damaged("assets-2/engine.wasm", whole.get("assets-2/engine.wasm").subarray(0, 1000)),
  ]) {
    host.deploy("/app/", files);
    await install(page, url, 1);
    expect(await running(page)).toBe(1);
  }
  expect(await unreachable(page, 1)).toEqual([]);

  host.deploy("/app/", whole);
  expect(await (await install(page, url, 2)).run("PING")).toBe("PONG");
  expect(await running(page)).toBe(2);
});

test("a host that does not answer holds up no visit", async ({ host, page }) => {
  const url = host.deploy("/", release(1));
  await install(page, url, 1);
  host.intercept = () => true;
  expect(await (await visit(page, url)).run("PING")).toBe("PONG");
});

test("copies on one origin leave each other, and the site's own pages, alone", async ({ host, page }) => {
  const outer = host.deploy("/play/", release(1).set("notes.html", "<title>Notes</title>"));
  const inner = host.deploy("/play/next/", release(2));
  const docs = host.deploy("/", new Map([["index.html", "<title>Docs</title><link rel=icon href=play/x>"]]));
  host.intercept = (path, response) => /\/x$|favicon\.ico$/.test(path) && response.end();
  await install(page, outer, 1);
  await install(page, inner, 2);
  host.deploy("/play/", release(3).set("notes.html", "<title>Notes</title>"));
  await install(page, outer, 3);
  await expectKept(page, inner, 2);
  expect(await scopes(page)).toEqual([outer, inner]);

  expect((await page.goto(`${outer}notes.html`)).fromServiceWorker()).toBe(false);
  await page.goto(docs);
  expect(await page.evaluate(() => navigator.serviceWorker.controller)).toBe(null);
  expect(await page.evaluate(async (url) => Boolean(await caches.match(url)), `${outer}notes.html`)).toBe(false);

  host.unplug();
  await visit(page, inner);
  expect(await running(page)).toBe(2);
});

test("it gives its address up to another app", async ({ host, page }) => {
  const url = host.deploy("/", release(1));
  await install(page, url, 1);
  host.deploy("/", new Map([["index.html", "<title>Another app</title>"]]));
  host.intercept = (path, response) => path === "/favicon.ico" && response.end();
  await page.goto(url);
  await expect(page).toHaveTitle("Another app");
  expect([await scopes(page), await kept(page, url)]).toEqual([[], {}]);
});

test("a host's redirect is followed", async ({ host, page }) => {
  const url = host.deploy("/old/", release(1));
  await install(page, url, 1);
  const moved = host.deploy("/new/", release(2));
  host.intercept = (path, response) => path === "/old/" && response.writeHead(302, { Location: moved }).end();
  await visit(page, url);
  expect(page.url()).toBe(moved);
});

test("where a host serves the page without its slash, the page says to add one", async ({ host, page, errors }) => {
  const url = host.deploy("/app/", release(1));
  await page.goto(url.slice(0, -1));
  await expect(page.getByText("add one")).toBeVisible();
  await page.route("**/main.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.goto(url);
  await expect(page.getByText("Starting Redis")).toBeVisible();
  await expect(page.getByText("add one")).toBeHidden();
  expect(errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test("a page with no manifest, as `make start` serves, ends an earlier copy's service", async ({ host, page }) => {
  const url = host.deploy("/", release(1));
  await install(page, url, 1);
  const files = release(2);
  host.deploy("/", files.set("index.html", files.get("index.html").replace(/<link rel="manifest".*/, "")));
  expect(await (await visit(page, url)).run("PING")).toBe("PONG");
  expect([await running(page), await scopes(page), await kept(page, url)]).toEqual([2, [], {}]);
});

test("embedding registers nothing", async ({ host, page }) => {
  const docs = `<link rel="icon" href="glasskey/assets-1/favicon.svg"><script type="module" src="glasskey/embed.js"></script>
    <glasskey-console autorun>ECHO embedded</glasskey-console>`;
  host.headers = {};
  host.deploy("/glasskey/", release(1));
  await page.goto(host.deploy("/", new Map([["index.html", docs]])));
  await expect(page.getByRole("log")).toContainText('"embedded"');
  expect([await scopes(page), await page.evaluate(() => caches.keys())]).toEqual([[], []]);
});

// Where Glasskey cannot run, the playground, an example and open() each say why.

import { pathToFileURL } from "node:url";
import { example, serveHost } from "./embedding.js";
import { test as base, expect } from "./harness.js";
import { DIST, POLICY, serveSite } from "./server.js";

const test = base.extend({
  /** Every test here provokes errors, and looks at what the visitor is told instead. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  errors: ({}, use) => use([]),
});

const prompt = (page) => page.getByRole("textbox");
const told = (page) => page.locator("#boot p").filter({ visible: true });

/** What is taken from the browser, or changed in the page's policy, and what must then be said. */
const CAUSES = {
  "an old browser": {
    script: () => {
      delete String.prototype.isWellFormed;
      delete Document.prototype.adoptedStyleSheets;
      delete ShadowRoot.prototype.adoptedStyleSheets;
      globalThis.CSSStyleSheet = undefined;
    },
    reason: /too old\. Glasskey needs Chrome 111/,
  },
  "no WebAssembly": { script: () => delete globalThis.WebAssembly, reason: /WebAssembly, which is turned off/ },
  "no SIMD": {
    script: () => {
      const [{ validate }, V128] = [WebAssembly, 0x7b];
      WebAssembly.validate = (bytes) => validate(bytes) && !bytes.includes(V128);
    },
    reason: /SIMD/,
  },
  "a policy against WebAssembly": { change: [" 'wasm-unsafe-eval'", ""], reason: /needs 'wasm-unsafe-eval'/ },
  "a policy against workers": { change: [/$/, "; worker-src 'none'"], reason: /\(worker-src\) forbids/ },
};

for (const [cause, { script, change = ["", ""], reason }] of Object.entries(CAUSES)) {
  test(`with ${cause}, the playground, an example and open() say so`, async ({ page }) => {
    const site = await serveSite(undefined, POLICY.replace(...change));
    if (script) await page.addInitScript(script);
    await page.goto(site.url);
    await expect(page.getByRole("alert")).toContainText(reason);

    await page.goto(`${site.url}embed.html#autorun&text=GET%20readable`);
    await expect(page.getByRole("status")).toHaveText(reason);
    await expect(page.locator("pre")).toHaveText("GET readable");

    const opening = page.evaluate(async () => (await import("./glasskey.js")).open());
    await expect(opening).rejects.toThrow(reason);
    site.close();
  });
}

test("the reason is in the reader's language", async ({ page, site }) => {
  await page.addInitScript(() => {
    delete globalThis.WebAssembly;
    Object.defineProperty(navigator, "language", { value: "zh-CN" });
  });
  await page.goto(site);
  await expect(told(page)).toHaveText([/^Glasskey 需要 WebAssembly/]);
  await expect(prompt(page)).toBeHidden();
  await page.goto(`${site}embed.html#autorun&text=PING`);
  await expect(page.getByRole("status")).toHaveText(/^Glasskey 需要 WebAssembly/);
});

test("an old browser keeps a site's own code blocks", async ({ page, site }) => {
  await page.addInitScript(CAUSES["an old browser"].script);
  const host = await serveHost(site);
  const head = '<script type="module" src="glasskey/embed.js" data-selector="pre"></script>';
  await page.goto(host.put(`<pre>GET plain</pre>${example("", "PING")}`, { head }));
  await expect(page.getByRole("button", { name: "Run" })).toHaveCount(1);
  await expect(page.locator("main > pre")).toBeVisible();
  host.close();
});

test.describe("with files changed on the way", () => {
  /** Serves the site, with `change` made to the text of each file whose name matches. */
  async function open(page, name, change) {
    const site = await serveSite(undefined, POLICY, (file, body) => (name.test(file) ? change(String(body)) : body));
    await page.goto(site.url).finally(site.close);
  }

  for (const [lack, script] of [
    ["modules", "type=unknown"],
    ["the syntax of ours", 'type="module"'],
  ]) {
    test(`a browser without ${lack} is told by the style sheet that it is too old`, async ({ page }) => {
      await open(page, /index\.html|page\.css|boot\.js/, (text) =>
        text.replaceAll('type="module"', script).replaceAll("1lh", "1unknown").replace("export", "@"),
      );
      await expect(told(page)).toHaveText([/too old.*过旧/s], { useInnerText: true });
      await expect(prompt(page)).toBeHidden();
    });
  }

  for (const [fault, change] of [
    ["missing", () => undefined],
    ["cut short", (text) => text.slice(0, text.indexOf("{") + 1)],
  ]) {
    test(`a module that is ${fault} ends the wait`, async ({ page }) => {
      await open(page, /link\.js/, change);
      await expect(told(page)).toHaveText([/could not be downloaded/]);
    });
  }

  test("a wait that nothing ends is given advice", async ({ page }) => {
    await open(page, /boot\.js/, () => undefined);
    await expect(told(page)).toHaveText([/Starting Redis/]);
    await page.evaluate(() => document.getAnimations()[0].finish());
    await expect(told(page).last()).toContainText("check the connection");
  });
});

test("opened from the disk, the playground asks to be served", async ({ page }) => {
  await page.goto(pathToFileURL(`${DIST}/index.html`).href);
  await expect(told(page)).toHaveText([/Serve this folder over http/]);
  await expect(prompt(page)).toBeHidden();
});

test("without JavaScript the playground says only that", async ({ page, site }) => {
  const host = await serveHost(site);
  await page.goto(host.put('<iframe sandbox="allow-same-origin" src="glasskey/"></iframe>', { head: "" }));
  const frame = page.frameLocator("iframe");
  await expect(told(frame)).toHaveText([/needs JavaScript.*需要 JavaScript/s], { useInnerText: true });
  await expect(prompt(frame)).toBeHidden();
  host.close();
});

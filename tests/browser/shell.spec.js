import { consoleIn, expect, test, visit } from "./harness.js";
import { listen } from "./server.js";

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-TW" });

  test("the page is in Chinese until English is chosen", async ({ page, cli }) => {
    await expect(page.getByRole("textbox", { name: "命令" })).toBeFocused();
    expect(await cli.run("SET 城市 臺南", "GET 城市")).toBe('"臺南"');
    await cli.input.fill('GET "a');
    await cli.input.press("Control+Enter");
    await expect(cli.log).toContainText("引号没有闭合");
    await page.getByRole("button", { name: "English" }).click();
    await expect(cli.log).toContainText("never closed");
    await page.reload();
    await expect(page.getByRole("region", { name: "Console 1" })).toBeVisible();
  });
});

test("the theme follows the system until one is chosen", async ({ page, cli }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(cli.input).toHaveCSS("color-scheme", "dark");
  await page.getByRole("button", { name: "Switch to the light theme" }).click();
  await page.reload();
  await expect(cli.input).toHaveCSS("color-scheme", "light");
});

test("on a slow machine, a key pressed as soon as the prompt is drawn is kept", async ({ page, site }) => {
  await page.addInitScript(() => {
    // However little is done, it seems to take longer than a frame.
    let now = Date.now();
    Date.now = () => (now += 20);
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".gk-console textarea")) return;
      observer.disconnect();
      // Like a real key, it goes ahead of any timer.
      scheduler.postTask(() => document.execCommand("insertText", false, "G"), { priority: "user-blocking" });
    }).observe(document, { childList: true, subtree: true });
  });
  const cli = await visit(page, site);
  await expect(cli.input).toBeFocused();
  await expect(cli.input).toHaveValue("G");
});

test("panes are resized by dragging and by keyboard", async ({ page, cli }) => {
  const width = async () => (await cli.input.boundingBox()).width;
  const start = await width();
  const divider = page.getByRole("separator", { name: "Resize: Inspector" });
  await divider.press("ArrowRight");
  await expect.poll(width).toBeGreaterThan(start);
  await divider.hover();
  await page.mouse.down();
  await page.mouse.move(700, 400);
  await expect.poll(width).toBeLessThan(start - 100);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("the panes are tabs, and the top bar fits", async ({ page, cli }) => {
    await cli.run("SET greeting hello");
    await expect(page.getByRole("button", { name: "Switch to the dark theme" })).toBeInViewport({ ratio: 1 });
    await page.getByRole("tab", { name: "Keys" }).tap();
    await expect(cli.input).toBeHidden();
    await page.getByRole("treeitem", { name: /greeting/ }).tap();
    await expect(page.getByRole("tab", { selected: true })).toHaveText("Inspector");
    await page.getByRole("button", { name: "More", exact: true }).tap();
    await page.getByRole("menuitem", { name: "First steps" }).tap();
    await expect(cli.log).toContainText("SET greeting hello");
  });

  test("the inspector's tab names the key that it has drawn, until it is seen", async ({ page, cli }) => {
    const tab = page.getByRole("tab", { name: "Inspector", exact: true });
    await cli.run("SET greeting hello");
    await expect(tab).toContainText("greeting");
    await tab.tap();
    await page.getByRole("tab", { name: "Console", exact: true }).tap();
    await expect(tab).toHaveText("Inspector");
  });

  test("a lesson brings up no keyboard, and above one its replies are still in sight", async ({ page, cli }) => {
    await page.getByRole("button", { name: "Learn Redis" }).tap();
    await expect(page.getByRole("region", { name: "Lesson" })).toHaveAttribute("aria-busy", "false");
    await expect(cli.input).not.toBeFocused();
    await cli.input.tap();
    await page.setViewportSize({ width: 360, height: 330 });
    await cli.run("SET k v");
    await cli.input.fill("SET k ");
    await expect(cli.log.locator(".gk-entry").last()).toBeInViewport({ ratio: 1 });
  });
});

test("consoles mount in shadow roots on a page of a second origin", async ({ page, site }) => {
  const cdn = new URL(site).origin;
  const policy = `default-src 'none'; script-src ${cdn} 'wasm-unsafe-eval'; style-src ${cdn}; connect-src ${cdn}; worker-src blob: ${cdn}`;
  const docs = await listen((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy });
    response.end('<!doctype html><title>Docs</title><input><div id="a"></div><div id="b"></div>');
  });
  await page.goto(docs.origin).finally(docs.close);
  await page.locator("input").focus();
  await page.evaluate(async (site) => {
    const { mount } = await import(`${site}mount.js`);
    const inShadow = (id, options) => {
      const host = document.getElementById(id);
      host.style.height = "300px";
      return mount(host.attachShadow({ mode: "open" }), { panels: "console", ...options });
    };
    window.mounted = await Promise.all([inShadow("a"), inShadow("b", { language: "zh", theme: "dark" })]);
  }, site);
  const [a, b] = ["#a", "#b"].map((id) => consoleIn(page.locator(id)));
  await expect(b.input).toHaveAccessibleName("命令");
  await expect(b.input).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("input")).toBeFocused();
  expect(await a.run("SET k v", "GET k")).toBe('"v"');
  expect(await b.run("GET k")).toBe("(nil)");
  expect(page.workers()).toHaveLength(1);
  expect(await page.evaluate(() => [document.styleSheets.length, localStorage.length])).toEqual([0, 0]);

  await page.evaluate(() => window.mounted[0].unmount());
  await expect(page.locator("#a *")).toHaveCount(0);
  expect(await b.run("PING")).toBe("PONG");
});

test("no media query is made twice, since the browser keeps a record of each", async ({ page, site }) => {
  await page.addInitScript(() => {
    const { matchMedia } = globalThis;
    globalThis.queries = [];
    globalThis.matchMedia = (query) => queries.push(query) && matchMedia(query);
  });
  const cli = await visit(page, site);
  await cli.run("PING", "SET a 1", "GET a");
  const queries = await page.evaluate(() => globalThis.queries);
  expect(queries).toContain("(pointer: coarse)");
  expect(queries).toEqual([...new Set(queries)]);
});

// What Safari is known to do differently, acted out in Chromium.

import { readdirSync, readFileSync } from "node:fs";
import { chooseInMenu, expect, test, visit, workspaceButton } from "./harness.js";

test("the page starts although IndexedDB never lists its databases", async ({ page, cli, site }) => {
  await cli.run("SET kept yes");
  await page.addInitScript(() => {
    IDBFactory.prototype.databases = () => new Promise(() => {});
  });
  await page.goto("about:blank");
  await visit(page, site);
  await expect(page.getByRole("banner")).toContainText("Saved");
  expect(await cli.run("GET kept")).toBe('"yes"');
});

/** Fails the next so many opens of IndexedDB. */
function loseConnection(times) {
  const { open } = IDBFactory.prototype;
  IDBFactory.prototype.open = function (...args) {
    if (times-- <= 0) return open.apply(this, args);
    const request = { error: new DOMException("Connection to Indexed Database server lost", "UnknownError") };
    setTimeout(() => request.onerror());
    return request;
  };
}

for (const [times, state, kept] of [
  [2, "Saved", '"yes"'],
  [Infinity, "Not saved", "(nil)"],
]) {
  test(`after ${times} lost connections to IndexedDB, the last workspace is ${state}`, async ({ page, cli, site }) => {
    await cli.run("PING");
    const dialog = await chooseInMenu(page, "New workspace");
    await dialog.getByRole("textbox").fill("notes");
    await page.keyboard.press("Enter");
    await expect(workspaceButton(page)).toContainText("notes");
    await cli.run("SET kept yes");
    await page.addInitScript(loseConnection, times);
    await page.context().route("**/worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `(${loseConnection})(${times});${await response.text()}` });
    });
    await page.goto("about:blank");
    await visit(page, site);
    await expect(workspaceButton(page)).toContainText("notes");
    await expect(page.getByRole("banner").getByRole("status")).toContainText(state);
    expect(await cli.run("GET kept")).toBe(kept);
  });
}

test("the prompt follows its caret when only the document hears it move", async ({ page, site }) => {
  await page.addInitScript(() => {
    const retarget = (event) => {
      if (event.target === document) return;
      event.stopImmediatePropagation();
      document.dispatchEvent(new Event(event.type));
    };
    addEventListener("selectionchange", retarget, true);
  });
  const cli = await visit(page, site);
  await cli.input.fill("GET a\nLPUSH b");
  await expect(page.locator(".gk-summary")).toContainText(/list/i);
  await cli.input.evaluate((field) => field.setSelectionRange(5, 5));
  await expect(page.locator(".gk-summary")).toContainText(/string/i);
});

test("every user-select has its prefixed twin", () => {
  const folder = new URL("../../web/ui/style/", import.meta.url);
  const css = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  const values = (property) => [...css.join("").matchAll(new RegExp(` ${property}: (\\w+)`, "g"))].map(([, is]) => is);
  expect(values("-webkit-user-select")).toEqual(values("user-select"));
});

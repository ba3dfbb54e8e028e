// What Safari is known to do differently, acted out in Chromium.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test, visit } from "./harness.js";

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

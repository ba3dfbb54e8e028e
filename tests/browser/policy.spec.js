// The Content Security Policy: in the manual, in the tests' header, and in the page itself.

import { readFileSync } from "node:fs";
import { expect, test } from "./harness.js";
import { POLICY, serveSite } from "./server.js";

test("the manual, the page and the tests have one policy, but for where a lesson may come from", async ({
  page,
  cli: _,
}) => {
  const own = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(readFileSync(new URL("../../docs/hosting.md", import.meta.url), "utf8")).toContain(`\n${own}\n`);
  expect(own.replace("connect-src *", "connect-src 'self'")).toBe(POLICY);
});

test("the page refuses inline code on a host that sends no policy", async ({ page, errors }) => {
  const site = await serveSite(undefined, "");
  await page.goto(site.url);
  await expect(page.getByRole("log")).toBeAttached();
  await page.evaluate(() => {
    globalThis.refused = [];
    addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
    for (const [tag, textContent] of Object.entries({ script: "globalThis.ran = true", style: "* { color: red }" })) {
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
    }
  });
  await expect.poll(() => page.evaluate(() => refused.sort())).toEqual(["script-src-elem", "style-src-elem"]);
  expect(await page.evaluate(() => globalThis.ran)).toBe(undefined);
  errors.splice(0, Infinity, ...errors.filter((error) => !/Content.Security.Policy/.test(error)));
  site.close();
});

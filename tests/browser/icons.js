// Draws the app's icons in web/site/ from favicon.svg: node tests/browser/icons.js

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";

const inSite = (name) => fileURLToPath(new URL(`../../web/site/${name}`, import.meta.url));
const rounded = await readFile(inSite("favicon.svg"), "utf8");
// The system cuts its own shape out of this one, and spares only the middle four fifths.
const maskable = rounded
  .replace('viewBox="0 0 16 16"', 'viewBox="-2 -2 20 20"')
  .replace(/<rect [^>]*(?=fill)/, '<rect x="-2" y="-2" width="20" height="20" ');

const browser = await chromium.launch(config.use.launchOptions);
for (const [name, size, svg] of [
  ["192", 192, rounded],
  ["512", 512, rounded],
  ["maskable", 512, maskable],
]) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<body style="margin: 0; display: grid">${svg}`);
  await page.screenshot({ path: inSite(`icon-${name}.png`), omitBackground: true });
}
await browser.close();

// Takes the pictures of the README and of docs/labs.md from the build in dist/: `node tests/browser/screenshot.js`.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { consoleIn, visit } from "./harness.js";
import { labIn } from "./labs.js";
import config from "./playwright.config.js";
import { serveSite } from "./server.js";

const { url, close } = await serveSite();
const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 760 }, reducedMotion: "reduce" });
const cli = await visit(page, url);
await page
  .getByRole("button", { name: /sample data/i })
  .first()
  .click();
await page.getByRole("figure", { name: /^Skiplist/ }).waitFor();
await cli.send("CLEAR");
await cli.run("HGETALL user:2", "ZRANGE leaderboard 0 2 REV WITHSCORES", "ZADD leaderboard 25 you");
await page
  .getByRole("figure", { name: /^Skiplist/ })
  .getByText("you", { exact: true })
  .first()
  .waitFor();
await cli.input.fill("ZRANK leaderboard ");
const save = (name) => page.screenshot({ path: fileURLToPath(new URL(`../../docs/${name}.png`, import.meta.url)) });
await save("playground");

await page.setViewportSize({ width: 1440, height: 860 });
await page.goto(`${url}#lab=sentinel/failover`);
const lab = labIn(page);
await lab.seek(11_600);
await lab.node.getByRole("combobox", { name: "Node" }).selectOption("s1");
await consoleIn(lab.node).run("SENTINEL GET-MASTER-ADDR-BY-NAME mymaster");
await save("labs");
await browser.close();
close();

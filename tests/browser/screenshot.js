// Takes the pictures of the READMEs and of docs/labs.md from the build in dist/: `node tests/browser/screenshot.js`.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { consoleIn, visit } from "./harness.js";
import { labIn } from "./labs.js";
import config from "./playwright.config.js";
import { serveSite } from "./server.js";

const { url, close } = await serveSite();
const browser = await chromium.launch(config.use.launchOptions);
const open = (locale, height) =>
  browser.newPage({ locale, viewport: { width: 1440, height }, reducedMotion: "reduce" });
const save = (page, name) =>
  page.screenshot({ path: fileURLToPath(new URL(`../../docs/${name}.png`, import.meta.url)) });

for (const [name, locale] of Object.entries({ playground: "en-US", "playground-zh": "zh-CN" })) {
  const page = await open(locale, 790);
  const cli = await visit(page, url);
  const skiplist = page.getByRole("figure", { name: /^(Skiplist|跳表)/ });
  await page
    .getByRole("button", { name: /sample data|示例数据/i })
    .first()
    .click();
  await skiplist.waitFor();
  await cli.send("CLEAR");
  await cli.run("HGETALL user:2", "ZRANGE leaderboard 0 2 REV WITHSCORES", "ZADD leaderboard 640 you");
  await skiplist.getByText("you", { exact: true }).first().waitFor();
  await cli.input.fill("ZRANK leaderboard ");
  await save(page, name);
}

const page = await open("en-US", 860);
await page.goto(`${url}#lab=sentinel/failover`);
const lab = labIn(page);
await lab.seek(11_600);
await lab.node.getByRole("combobox", { name: "Node" }).selectOption("s1");
await consoleIn(lab.node).run("SENTINEL GET-MASTER-ADDR-BY-NAME mymaster");
await save(page, "labs");
await browser.close();
close();

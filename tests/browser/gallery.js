// Draws the pictures of docs/visualizers.md with the build in dist/: `node tests/browser/gallery.js [NAME...]`.

import { fileURLToPath } from "node:url";
import { chromium, expect } from "@playwright/test";
import { figure, sentence } from "./figures.js";
import { visit } from "./harness.js";
import config from "./playwright.config.js";
import { serveSite } from "./server.js";

const CITIES =
  `GEOADD cities -0.13 51.51 London 2.35 48.86 Paris 4.9 52.37 Amsterdam 4.35 50.85 Brussels 6.96 50.94 Cologne
  8.68 50.11 Frankfurt 6.13 49.61 Luxembourg 3.06 50.63 Lille 7.75 48.57 Strasbourg`.replace(/\s+/g, " ");
const days = [1, 2, 3, 5, 6, 7, 8, 9, 10, 14, 15, 18, 21, 22, 23, 24];

/** By name: the figure's title, and what to do. A line is a command, and `{ click }` names a button. */
const PICTURES = {
  skiplist: [
    "Skiplist",
    "CONFIG SET zset-max-listpack-entries 0",
    "ZADD board 10 ann 20 bo 30 cy 40 dee 50 eve 60 fay 80 gus",
    "ZADD board 70 hal",
  ],
  "skiplist-large": ["Skiplist", "100000 ZADD board {i} p{i}", "ZRANK board p70123"],
  bitmap: ["Bitmap", "SET word glasskey", "BITCOUNT word 1 3"],
  calendar: ["Bitmap", ...days.map((day) => `SETBIT signin:ann:202612 ${day - 1} 1`)],
  pubsub: [
    "Pub/Sub",
    { click: "Pub/Sub" },
    ...["Add subscriber", "Add by pattern", "Publish"].map((click) => ({ click })),
  ],
  string: ["String", "SET greeting hello", 'APPEND greeting ", world"'],
  listpack: ["Listpack", "HSET user:1 name Ann city Oslo", "HSET user:1 age 31"],
  intset: ["Intset", "SADD numbers -5 1 300", "SADD numbers 70000"],
  quicklist: ["Quicklist", "3000 RPUSH jobs job:{i}", "LINDEX jobs 1700"],
  table: [
    "Hash table",
    "CONFIG SET hash-max-listpack-entries 0",
    "HSET user:1 name Ann city Oslo age 31 mail a@b.c",
    "HSET user:1 lang no",
    "HSET user:1 job cook",
  ],
  array: ["Array", "ARSET seats 3 ann bo cy", "ARSET seats 9000 dee"],
  stream: [
    "Stream",
    "6 XADD jobs {i}-1 job resize",
    "XGROUP CREATE jobs workers 0",
    "XREADGROUP GROUP workers ann COUNT 3 STREAMS jobs >",
    "XREADGROUP GROUP workers bo COUNT 1 STREAMS jobs >",
    "XAUTOCLAIM jobs workers bo 0 0 COUNT 1",
  ],
  hyperloglog: ["HyperLogLog", "20000 PFADD visitors user:{i}", "PFADD visitors ann"],
  bloom: ["Bloom", "BF.RESERVE seen 0.05 20", "30 BF.ADD seen page:{i}", "BF.EXISTS seen page:3"],
  geo: ["Geo", CITIES, "GEOSEARCH cities FROMMEMBER Brussels BYRADIUS 200 km"],
  limiter: ["Rate limiter", "3 CL.THROTTLE api 4 1 60", "CL.THROTTLE api 4 1 60"],
  algebra: ["Set algebra", "SADD ann bo cy dee eve", "SADD bo ann dee eve fay gus", "SINTER ann bo"],
  clients: ["Clients", { click: "Clients" }, { click: "Act out a broken WATCH" }, { until: "fails" }],
};

const { url, close } = await serveSite();
const browser = await chromium.launch(config.use.launchOptions);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
  const [title, ...steps] = PICTURES[name];
  const page = await browser.newPage({
    viewport: { width: 1600, height: 1000 },
    locale: "en",
    reducedMotion: "reduce",
  });
  const [cli, drawing] = [await visit(page, url), figure(page, title)];
  for (const step of steps) {
    if (step.click) await page.getByRole("button", { name: step.click, exact: true }).click();
    else if (step.until) await expect(sentence(drawing)).toContainText(step.until, { timeout: 30_000 });
    else {
      await cli.send(step);
      await expect(cli.input).toHaveValue("");
      await expect(cli.log).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
    }
  }
  await page.waitForTimeout(1500);
  await drawing.getByRole("button", { name: "Save picture" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Save as SVG" }).click();
  await (await download).saveAs(fileURLToPath(new URL(`../../docs/pictures/${name}.svg`, import.meta.url)));
  await page.close();
}
await browser.close();
close();

// The main journeys. They run in Chromium, in Firefox, and by touch on a phone's screen.

import { readFileSync } from "node:fs";
import { example, serveHost } from "./embedding.js";
import { figure, picture, sentence, tip } from "./figures.js";
import { test as base, consoleIn, consoleNumber, expect, visit } from "./harness.js";

const test = base.extend({
  /** Clicks, or taps where there is a touch screen. */
  press: ({ hasTouch }, use) => use((target) => (hasTouch ? target.tap() : target.click())),
  /** Brings a pane forward on a phone, where each is a tab. */
  turnTo: ({ isMobile }, use) => use(async (page, name) => isMobile && page.getByRole("tab", { name }).tap()),
});

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const replies = (scope) => scope.getByRole("log").locator(".gk-reply");

test("commands are typed and completed, and their data is there after a reload", async ({
  page,
  cli,
  press,
  turnTo,
}) => {
  await press(cli.input);
  await page.keyboard.type("hse");
  await press(page.getByRole("option", { name: /^hset$/i }));
  await page.keyboard.type("city name ");
  await page.keyboard.insertText("臺南");
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText(["(integer) 1"]);
  await page.keyboard.type(`EVAL "return redis.call('INCRBY', 'n', 6 * 7)" 0\n`);
  await expect(replies(page).last()).toHaveText("(integer) 42");

  await page.reload();
  expect(await cli.run("GET n")).toBe('"42"');
  await turnTo(page, "Keys");
  await press(page.getByRole("treeitem", { name: /^city/ }));
  await expect(page.getByRole("heading", { name: "city" })).toBeVisible();
  await expect(page.getByRole("cell", { name: "臺南" })).toBeVisible();
});

test("a transcript is pasted, and runs as its commands", async ({ page, cli, press }) => {
  // A paste is read with the command table.
  await cli.input.fill("ZADD ");
  await expect(page.locator(".gk-hint")).toContainText("key");
  await cli.input.fill('127.0.0.1:6379> SET a "1 2"\nOK\n127.0.0.1:6379> GET a\n"1 2"');
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+x");
  await expect(cli.input).toHaveValue("");
  await press(cli.input);
  await page.keyboard.press("ControlOrMeta+v");
  await expect(cli.input).toHaveValue('SET a "1 2"\nGET a');
  await page.keyboard.press("Enter");
  await expect(replies(page)).toHaveText(["OK", '"1 2"']);
});

test("a structure is drawn, stepped through and saved as a picture", async ({ page, cli, press, turnTo }) => {
  await cli.run("CONFIG SET set-max-listpack-entries 0", "SADD s a b c d e", "SADD s newest");
  await turnTo(page, "Inspector");
  const table = figure(page, "Hash table of s");
  await expect(sentence(table)).toContainText("newest");
  const last = await sentence(table).innerText();
  await press(button(table, "Previous step"));
  await expect(sentence(table)).not.toHaveText(last);
  await press(picture(table).getByRole("button").first());
  await expect(tip(table)).toContainText("hash");

  await press(button(table, "Save picture"));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page.getByRole("menuitem", { name: /PNG/ })),
  ]);
  const png = readFileSync(await download.path());
  expect([png.toString("latin1", 1, 4), png.length > 10_000]).toEqual(["PNG", true]);
});

test("two tabs share a server, which outlasts the one that started it", async ({ page, cli, context, site }) => {
  await cli.run("SET owner first");
  const other = await context.newPage();
  const second = await visit(other, site);
  await second.send("BLPOP jobs 0");
  await page.bringToFront();
  await expect.poll(() => cli.run("INFO clients")).toContain("blocked_clients:1");
  await cli.run("RPUSH jobs mail");
  await expect(replies(other)).toHaveText([/"jobs".*"mail"/s]);
  await page.close();
  // A command that meets the change of owner has an unknown outcome.
  await expect.poll(() => second.run("GET owner")).toBe('"first"');
});

test("a shared link opens the same data for someone else", async ({ page, cli, press, turnTo, browser, errors }) => {
  await cli.run("ZADD scores 1 ann 2 臺南");
  await press(button(page, "Share"));
  const field = page.getByRole("dialog", { name: "Share a link" }).getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#link=/);
  const other = await browser.newPage();
  other.on("pageerror", (error) => errors.push(String(error)));
  await other.goto(await field.inputValue());
  await expect(other.getByRole("banner")).toContainText("Shared link");
  await turnTo(other, "Console");
  expect(await consoleNumber(other, 1).run("ZRANGE scores 0 -1")).toBe('1) "ann"\n2) "臺南"');
  await other.close();
});

test("an example runs on another site, under the manual's policy", async ({ page, site, press }) => {
  const host = await serveHost(site);
  const [policy] = /^default-src.*/m.exec(readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8"));
  const headers = { "Content-Security-Policy": `${policy.replaceAll("https://cdn.example", site)}; img-src 'self'` };
  await page.goto(host.put(example('setup="SET n 5" panels="keys"', "INCR n"), { headers }));
  const shown = page.locator("glasskey-console");
  await press(button(shown, "Run"));
  await expect(replies(shown)).toHaveText(["(integer) 6"]);
  await press(consoleIn(shown).input);
  await page.keyboard.type("RPUSH jobs mail\n");
  await expect(shown.getByRole("tree", { name: "Keys" })).toContainText("jobs");
  host.close();
});

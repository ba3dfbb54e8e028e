// One round of mixed use. Each use leaves the page and the size of the data as it found them, but names keys, channels
// and workspaces after the round, so that anything kept by name would pile up.

import { expect } from "@playwright/test";
import { figure } from "../../browser/figures.js";
import { addConsole, chooseInMenu, chooseInMore, workspaceButton } from "../../browser/harness.js";
import { labIn } from "../../browser/labs.js";

const LESSONS = 6;
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const inspector = (page) => page.getByRole("region", { name: "Inspector" });

/** A drawing's title, and the commands that bring it up on the key `$`. */
const DRAWINGS = [
  ["String", "SET $ hello EX 600", "APPEND $ world"],
  ["Bitmap", "SETBIT $ 700 1", "BITCOUNT $"],
  ["Listpack", "HSET $ name Ann city Oslo"],
  ["Intset", "SADD $ -5 1 300", "SADD $ 70000"],
  ["Skiplist", "200 ZADD $ {i} p{i}", "ZRANK $ p70"],
  ["Quicklist", `EVAL "for n = 1, 1500 do redis.call('rpush', KEYS[1], 'job:' .. n) end" 1 $`, "LINDEX $ 700"],
  ["Hash table", "200 SADD $ m{i}", "SISMEMBER $ m7"],
  ["Stream", "XGROUP CREATE $ g 0 MKSTREAM", "6 XADD $ * job resize", "XREADGROUP GROUP g ann COUNT 3 STREAMS $ >"],
  ["HyperLogLog", "PFADD $ ann bo cy"],
  ["Bloom", "BF.ADD $ page"],
  ["Geo", "GEOADD $ -0.13 51.51 London 2.35 48.86 Paris", "GEOSEARCH $ FROMMEMBER Paris BYRADIUS 400 km"],
  ["Array", "ARSET $ 3 ann bo cy"],
];

async function dismiss(page, dialog, pause) {
  await expect(dialog).toBeVisible();
  await pause();
  await page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
}

export const USES = {
  async typing({ cli, round, run }) {
    for (const line of [`hset typed:${round} name Ann`, `HGETALL typed:${round}`, `GTE typed:${round}`]) {
      await cli.input.pressSequentially(line, { delay: 120 });
      await cli.input.press("Enter");
    }
    await run("HELP SET", "INFO", `EVAL "return redis.call('DEL', KEYS[1])" 1 typed:${round}`);
  },

  async pasting({ page, cli, round, pause }) {
    const text = `127.0.0.1:6379> SET pasted:${round} "1 2" # two\nOK\n127.0.0.1:6379> GETDEL pasted:${round}\n"1 2"\n`;
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await cli.input.press("ControlOrMeta+v");
    await expect(page.locator(".gk-paste")).toContainText("2 commands");
    await pause();
    await cli.input.press("Enter");
  },

  async drawings({ page, round, run, pause }) {
    for (const [title, ...lines] of DRAWINGS.filter((_, at) => at % 2 === round % 2)) {
      await run(...lines.map((line) => line.replace("$", `drawn:${round}`)));
      await expect(figure(page, title)).toBeVisible();
      await pause();
      await run(`DEL drawn:${round}`);
    }
  },

  async keys({ page, round, pause }) {
    const [tree, filter] = [page.getByRole("tree"), page.getByRole("searchbox", { name: "Filter keys" })];
    await filter.fill("user:");
    await tree.hover();
    await page.mouse.wheel(0, 3000);
    await pause();
    await filter.fill(`user:${1000 + (round % 1000)}`);
    await tree.getByRole("treeitem", { name: `user:${1000 + (round % 1000)},` }).click();
    await button(inspector(page), "Edit").click();
    await page.getByRole("dialog").getByRole("textbox", { name: "Value", exact: true }).fill(`round ${round}`);
    await button(page.getByRole("dialog"), "Save").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await filter.clear();
  },

  async consoles({ page, round, run }) {
    const second = await addConsole(page);
    await second.run(`SUBSCRIBE news:${round}`);
    await run(`PUBLISH news:${round} hello`);
    await expect(second.log).toContainText('"hello"');
    await button(page, "Close console").nth(1).click();
  },

  async program({ page, round, pause }) {
    for (const pane of ["Monitor", "Memory"]) {
      await button(inspector(page), pane).first().click();
      const write = (round) =>
        db.pipeline(Array.from({ length: 300 }, (_, n) => ["SET", `t:${round}:${n}`, n, "PX", 900]));
      await page.evaluate(write, round);
      await pause();
      await button(inspector(page), pane).first().click();
    }
  },

  async dialogs({ page, pause }) {
    await button(page, "Share").click();
    await dismiss(page, page.getByRole("dialog"), pause);
    await dismiss(page, await chooseInMore(page, "Data sets"), pause);
    await dismiss(page, await chooseInMenu(page, "Import"), pause);
  },

  async exporting({ page, round, pause }) {
    const dialog = await chooseInMenu(page, "Export");
    await dialog
      .getByRole("radio")
      .nth(round % 3)
      .check();
    const [download] = await Promise.all([page.waitForEvent("download"), button(dialog, "Export").click()]);
    await download.delete();
    await pause();
    await button(dialog, "Done").click();
  },

  async undo({ page, run, pause }) {
    await run("INCR undone");
    await button(page.getByRole("banner"), "Undo").click();
    await pause();
    await button(page.getByRole("region", { name: "Timeline" }), "Back to the present").click();
    await expect(page.getByRole("region", { name: "Timeline" })).toBeHidden();
  },

  async lessons({ page, cli, round, pause }) {
    await cli.send(`TUTORIAL ${1 + (round % LESSONS)}`);
    const pane = page.getByRole("region", { name: "Lesson", exact: true });
    await expect(pane).toHaveAttribute("aria-busy", "false", { timeout: 30_000 });
    await pane.getByRole("navigation").getByRole("button").first().click();
    await pane.locator(".gk-commands > :not(.gk-button)").first().click();
    await pause();
    await button(pane, "Next").click();
    await pause();
    await button(page, "Close the lesson").click();
  },

  async labs({ page, round, pause }) {
    await page.evaluate(() => location.assign("#lab=pipelining"));
    const tabs = page.getByRole("navigation", { name: "Labs" }).getByRole("link");
    await expect(labIn(page).slider).toBeVisible();
    await tabs.nth(round % (await tabs.count())).click();
    await pause();
    await pause();
    await page.getByRole("link", { name: "Playground" }).click();
  },

  async workspaces({ page, round, run }) {
    const dialog = await chooseInMenu(page, "New workspace");
    await dialog.getByRole("textbox", { name: "Name" }).fill(`round ${round}`);
    await page.keyboard.press("Enter");
    await expect(workspaceButton(page)).toHaveAccessibleName(`Workspace round ${round}`);
    await run("SET k v");
    await (await chooseInMenu(page, "Delete…")).getByRole("button", { name: /^Delete/ }).click();
    await expect(workspaceButton(page)).toHaveAccessibleName("Workspace default");
  },
};

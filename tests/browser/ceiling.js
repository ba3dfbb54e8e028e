// Fills the playground's workspace to its data limit and gets out of that, for a test and the benchmark.

import { stat } from "node:fs/promises";
import { expect } from "@playwright/test";
import { chooseInMenu, visit } from "./harness.js";

const PATIENCE = { timeout: 300_000 };

/** Runs in the page. Writes values that do not compress, ever shorter ones from `size`, until none fits. */
async function fillUp({ size, dataLimit }) {
  const db = await (await import("./glasskey.js")).open({ name: "default", dataLimit });
  const noise = new Uint8Array(size);
  for (let at = 0; at < size; at += 65536) crypto.getRandomValues(noise.subarray(at, at + 65536));
  let [next, refusal] = [0, undefined];
  for (let length = size; length >= 16; length = refusal ? length >> 2 : length) {
    const count = Math.ceil(2 ** 20 / (length + 48));
    const replies = await db.pipeline(
      Array.from({ length: count }, () => ["SET", `key:${next++}`, noise.subarray(0, length)]),
    );
    refusal = replies.find((reply) => reply !== "OK");
  }
  return { keys: await db.call("DBSIZE"), refusal: refusal.message };
}

/**
 * `launch()` starts a browser on one profile, and `step(name, work)` runs each step. A `dataLimit` is kept by a page
 * that opens the workspace before the playground does. Resolves to the number of keys.
 */
export async function fillAndRecover({ launch, site, size, dataLimit, step }) {
  const blank = async (context) => {
    const page = await context.newPage();
    await page.goto(`${site}blank.html`);
    return page;
  };
  let context = await launch();
  const { keys, refusal } = await step("Fill", async () =>
    (await blank(context)).evaluate(fillUp, { size, dataLimit }),
  );
  expect(refusal).toMatch(/^OOM .* data limit/);
  await context.close();

  context = await launch();
  const page = await context.newPage();
  const cli = await step("Reopen", async () => {
    const own = async (dataLimit) => {
      globalThis.db = await (await import("./glasskey.js")).open({ name: "default", dataLimit });
    };
    if (dataLimit) await (await blank(context)).evaluate(own, dataLimit);
    await page.bringToFront();
    const cli = await visit(page, site);
    await cli.send("DBSIZE");
    await expect(cli.log).toContainText(`(integer) ${keys}`, PATIENCE);
    return cli;
  });
  expect(await cli.run("SETRANGE more 9999 x")).toContain("data limit");

  await step("Export", async () => {
    const dialog = await chooseInMenu(page, "Export");
    const press = (name) => dialog.getByRole("button", { name, exact: true }).click();
    const [download] = await Promise.all([page.waitForEvent("download", PATIENCE), press("Export")]);
    expect((await stat(await download.path())).size).toBeGreaterThan(Math.max(size, 16 * keys));
    await download.delete();
    await press("Done");
  });
  await step("DEL, then a write", async () => {
    const names = Array.from({ length: Math.min(keys, 1000) }, (_, n) => `key:${n}`).slice(
      0,
      size > 1e4 ? 1 : undefined,
    );
    expect(await cli.run(`DEL ${names.join(" ")}`, "SETRANGE more 9999 x")).toBe("(integer) 10000");
  });
  await step("Delete the workspace", async () => {
    await (await chooseInMenu(page, "Delete…")).getByRole("button", { name: /^Delete/ }).click();
    await expect(page.getByRole("dialog")).toBeHidden(PATIENCE);
    expect(await cli.run("DBSIZE")).toBe("(integer) 0");
  });
  await context.close();
  return keys;
}

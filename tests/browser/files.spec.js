import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  AOF_PARTS,
  aof,
  database,
  expired,
  jsonKey,
  manyKeys,
  rdb,
  savedAt,
  string,
  withRedis,
} from "../node/files.js";
import { chooseInMenu, expect, test, visit } from "./harness.js";
import { stores } from "./saved.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Opens the import dialog and picks `files`, as Playwright's `setFiles` takes them. */
async function pick(page, files, picker = "Choose files") {
  const dialog = await chooseInMenu(page, "Import");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(dialog, picker).click()]);
  await chooser.setFiles(files);
  return dialog;
}

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

function writeFolder(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Drags a file or a folder in from the desktop. */
async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const drag = (type) =>
    session.send("Input.dispatchDragEvent", {
      type,
      x: 700,
      y: 400,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
  await drag("dragEnter");
  await drag("dragOver");
  await expect(page.getByText("Drop to import")).toBeVisible();
  await drag("drop");
  await expect(page.getByText("Drop to import")).toBeHidden();
  return page.getByRole("dialog", { name: "Import" });
}

test("a dropped file becomes a saved workspace of its own", async ({ page, cli }, testInfo) => {
  await cli.run("SET mine 1");
  const folder = writeFolder(testInfo.outputPath("in"), { "shop.rdb": rdb(string("stock", "7")) });
  const dialog = await drop(page, join(folder, "shop.rdb"));
  await button(dialog, "Import").click();
  await expect(dialog).toContainText("Imported into the new workspace “shop”.");
  await expect(dialog).toContainText("RDB 11");
  await page.keyboard.press("Enter");
  await expect(cli.input).toBeFocused();
  await page.reload();
  expect(await cli.run("MGET stock mine")).toBe('1) "7"\n2) (nil)');
});

test("an import is called done only once its workspace would outlast the tab", async ({ page, cli }) => {
  const dialog = await pick(page, file("shop.rdb", rdb(string("stock", "7"))));
  await page.evaluate(async () => {
    const { catalog } = await import(document.querySelector("link[href$='/catalog.js']").href);
    const { finish } = catalog;
    catalog.finish = (name) => new Promise((resolve) => (globalThis.release = resolve)).then(() => finish(name));
  });
  await button(dialog, "Import").click();
  await expect.poll(() => page.evaluate(() => "release" in globalThis)).toBe(true);
  await expect(dialog).not.toContainText("Imported");
  await page.evaluate(() => release());
  await expect(dialog).toContainText("Imported into the new workspace");
  await page.reload();
  expect(await cli.run("GET stock")).toBe('"7"');
});

test("a server's folder gives its AOF, by drop or by picker", async ({ page, cli }, testInfo) => {
  const folder = writeFolder(testInfo.outputPath("redis"), { "dump.rdb": rdb(), "redis.log": "Ready" });
  writeFolder(join(folder, "appendonlydir"), AOF_PARTS);
  for (const [choose, name] of [
    [() => drop(page, folder), "appendonly"],
    [() => pick(page, folder, "Choose a folder"), "appendonly 2"],
  ]) {
    const dialog = await choose();
    await expect(dialog.getByRole("listitem")).toHaveCount(3);
    await button(dialog, "Import").click();
    await expect(dialog).toContainText(`“${name}”`);
    await button(dialog, "Done").click();
    expect(await cli.run("INCR n")).toBe("(integer) 4");
  }
});

test("a file can add to this workspace or replace it, and other tabs see that", async ({
  page,
  cli,
  context,
  site,
}) => {
  await cli.run("MSET a old b old");
  const other = await context.newPage();
  await visit(other, site);
  let dialog = await pick(other, file("more.redis", "SET b new\nSET c new\n"));
  await dialog.getByRole("radio", { name: /^Add/ }).check();
  await button(dialog, "Import").click();
  await expect(dialog).toContainText(/Keys replaced\s*1/);
  await expect(page.getByRole("treeitem")).toHaveCount(3);

  await page.bringToFront();
  dialog = await pick(page, file("only.aof", aof("SET z 1")));
  await dialog.getByRole("radio", { name: /^Replace/ }).check();
  await button(dialog, "Replace and import").click();
  await button(dialog, "Done").click();
  await other.close();
  await page.reload();
  expect(await cli.run("KEYS *")).toBe('1) "z"');
});

test("a bad file says why and where, and leaves no workspace", async ({ page, cli }) => {
  await cli.run("SET mine 1");
  const before = await stores(page);
  for (const [bad, message] of [
    [file("<b>cut.rdb", rdb(string("a", "1")).subarray(0, 12)), /<b>cut.rdb, byte \d+: The file ends too soon/],
    [file("typo.redis", "SET a 1\nSTE b 2\n"), /typo.redis, line 2: .*unknown command/],
    [file("dump.rdb.gz", gzipSync(rdb())), /gzip archive. Unpack it/],
  ]) {
    const dialog = await pick(page, bad);
    await button(dialog, "Import").click();
    await expect(dialog.getByRole("alert")).toHaveText(message);
    await page.keyboard.press("Escape");
  }
  await expect.poll(() => stores(page)).toEqual(before);
  expect(await cli.run("KEYS *")).toBe('1) "mine"');
});

test("keys of modules and a torn tail can each be left out", async ({ page, cli }) => {
  const content = Buffer.concat([rdb(jsonKey("doc:1"), string("a", "1")), aof("SET b 2", "SET c 3").subarray(0, -2)]);
  const dialog = await pick(page, file("crashed.aof", content));
  await button(dialog, "Import").click();
  await button(dialog, "Import all but the unfinished end").click();
  await expect(dialog.getByRole("row", { name: "doc:1 0 ReJSON-RL" })).toBeVisible();
  await button(dialog, "Skip them and import the rest").click();
  await expect(dialog).toContainText(/“crashed”.*Module keys skipped\s*1.*unfinished end/);
  await button(dialog, "Done").click();
  expect(await cli.run("DBSIZE")).toBe("(integer) 2");
});

test("an old dump opens at its biggest keys, and can be shown as it was when saved", async ({ page, cli }) => {
  await cli.run("SET mine 1");
  const keys = [string("small", "1"), expired(string("cached", "x".repeat(60))), database(3), string("aside", "1")];
  const dialog = await pick(page, file("dump.rdb", rdb(savedAt(0), ...keys)));
  await button(dialog, "Import").click();
  await expect(dialog).toContainText(/Keys\s*2\s*Expired keys left out\s*1/);
  await button(dialog, "Show it as it was then").click();
  await expect(dialog).toContainText(/Keys\s*3\s*Format/);
  await button(dialog, "Done").click();
  const biggest = page.getByRole("list", { name: "Biggest keys" }).getByRole("listitem");
  await expect(biggest).toHaveText([/cached/, /small/]);
  await button(page, /^db3 · 1 key · \d+ B$/).click();
  await expect(biggest).toHaveText([/aside/]);
  expect(await cli.run("EXISTS cached mine")).toBe("(integer) 1");
  await expect(page.getByRole("heading", { name: "cached", exact: true })).toBeVisible();
  await page.reload();
  expect(await cli.run("PTTL cached")).toBe("(integer) 1");
});

test("an AOF opens in the database that has its keys, and can be shown as it was", async ({ page, cli }) => {
  const base = rdb(savedAt(0), database(3), expired(string("cached", "1")));
  const timed = Buffer.concat([Buffer.from("#TS:5\r\n"), aof("SELECT 3", "SET cached 1 PXAT 5001")]);
  for (const start of [base, timed]) {
    const log = Buffer.concat([start, aof("SELECT 3", "SET kept 1")]);
    const dialog = await pick(page, file("appendonly.aof", log));
    await button(dialog, "Import").click();
    await button(dialog, "Show it as it was then").click();
    await expect(dialog).toContainText(/Keys\s*2\s*Format/);
    await button(dialog, "Done").click();
    await expect(page.getByRole("list", { name: "Biggest keys" }).getByRole("listitem")).toHaveCount(2);
    await expect(page.getByRole("treeitem")).toHaveCount(2);
    expect(await cli.run("PTTL cached")).toBe("(integer) 1");
    await expect(page.getByRole("heading", { name: "cached", exact: true })).toBeVisible();
  }
});

test("a cancelled import leaves no workspace", async ({ page, cli }) => {
  await cli.run("SET mine 1");
  const before = await stores(page);
  // Slow enough that no machine finishes it before the click.
  const dialog = await pick(page, file("slow.redis", 'EVAL "for i = 1, 100000 do end" 0\n'.repeat(100_000)));
  await button(dialog, "Import").click();
  await expect(dialog.getByRole("progressbar", { name: "Loading the keys…" })).toBeVisible();
  await button(dialog, "Cancel").click();
  await expect.poll(() => stores(page)).toEqual(before);
  expect(await cli.run("KEYS *")).toBe('1) "mine"');
  await expect(dialog).toBeHidden();
});

test("real Redis loads each download as the dialog says", async ({ page, cli }, testInfo) => {
  await cli.run("SET a 值 EX 9999", "ZADD z 1 m", "SELECT 2", "XADD s 1-1 f v");
  const digest = await cli.run("DEBUG DIGEST");
  for (const format of [/^RDB/, /^AOF/, /^Command script/]) {
    const dialog = await chooseInMenu(page, "Export");
    await dialog.getByRole("radio", { name: format }).check();
    const [download] = await Promise.all([page.waitForEvent("download"), button(dialog, "Export").click()]);
    const path = testInfo.outputPath("out", download.suggestedFilename());
    await download.saveAs(path);
    await expect(dialog).toContainText(`Downloaded ${download.suggestedFilename()}`);
    const [program, ...words] = (await dialog.getByRole("code").innerText()).split(" ");
    expect(words.at(-1)).toBe(download.suggestedFilename());
    await withRedis(program === "redis-server" ? ["--dir", dirname(path), ...words] : [], (redis) => {
      if (program === "redis-cli") redis(words.slice(0, -2), readFileSync(path));
      expect(redis(["DEBUG", "DIGEST"])).toBe(digest);
    });
    await button(dialog, "Done").click();
  }
});

test("an export warns of Bloom filters, and needs no password", async ({ page, cli }) => {
  await cli.run("BF.ADD seen x", "CONFIG SET requirepass secret");
  await page.reload();
  const dialog = await chooseInMenu(page, "Export");
  await button(dialog, "Export").click();
  await expect(dialog).toContainText("RedisBloom module");
});

for (const options of [{}, { worker: false }, { name: "notes" }, { name: "notes", worker: false }]) {
  test(`db.import and db.export work with ${JSON.stringify(options)}`, async ({ page, site }) => {
    await page.route("**/many.rdb", (route) => route.fulfill({ body: manyKeys(5000) }));
    await page.goto(site);
    const outcome = await page.evaluate(async (options) => {
      const { open } = await import("./glasskey.js");
      const bytes = new Uint8Array(await (await fetch("many.rdb")).arrayBuffer());
      let db = await open(options);
      db.call("SET", "key:1", "early");
      const { code, byte } = await db.import(bytes.subarray(0, 100)).catch((error) => error);
      const { keys, replaced } = await db.import(bytes);
      if (options.name) db = await db.close().then(() => open(options));
      const exported = db.export();
      db.call("FLUSHALL");
      const again = await db.import(await exported);
      return [code, typeof byte, keys, replaced, again.keys, await db.call("DBSIZE"), bytes[0]];
    }, options);
    expect(outcome).toEqual(["truncated", "number", 5000, 1, 5000, 5000, 82]);
  });
}

test("an import that cannot be saved is undone, and an export still works", async ({ launch, site }) => {
  const browser = await launch();
  const page = await browser.newPage();
  const devtools = await browser.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site).origin, quotaSize: 2 ** 20 });
  await page.goto(site);
  const outcome = await page.evaluate(async () => {
    const db = await (await import("./glasskey.js")).open({ name: "notes" });
    await db.call("SET", "mine", "1");
    const noise = Array.from({ length: 2 ** 19 }, () => Math.random().toString(36).slice(2)).join("");
    const { code } = await db.import(new Blob(["SET theirs ", noise]), { replace: true }).catch((error) => error);
    const refused = db.call("SET", "unsaved", noise).catch(() => {});
    const early = db.export({ format: "script" }).catch(() => new Uint8Array());
    await refused;
    const scripts = [await early, await db.export({ format: "script" })].map((file) => new TextDecoder().decode(file));
    return { code, scripts };
  });
  expect(outcome.code).toBe("unavailable");
  expect(outcome.scripts[1]).toContain("SET mine 1");
  expect(outcome.scripts.join()).not.toMatch(/theirs|unsaved/);
});

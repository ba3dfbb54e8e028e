import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { figure, outline, sentence } from "./figures.js";
import { audit, chooseInMenu, consoleNumber, expect, mayUnload, test, visit } from "./harness.js";

const unpacked = (link) => inflateSync(Buffer.from(link.split("#link=")[1], "base64url"));
const linkTo = (site, bytes) => `${site}#link=${deflateSync(bytes).toString("base64url")}`;

async function shareDialog(page, { data = true, commands = false } = {}) {
  await page.getByRole("button", { name: "Share" }).click();
  const dialog = page.getByRole("dialog", { name: "Share a link" });
  await dialog.getByRole("checkbox", { name: /^The commands/ }).setChecked(commands);
  await dialog.getByRole("checkbox", { name: /^The data/ }).setChecked(data);
  return dialog;
}

async function share(page, parts) {
  const field = (await shareDialog(page, parts)).getByRole("textbox", { name: "Link" });
  const holds = async () => {
    const bytes = unpacked(await field.inputValue());
    return { data: bytes.includes("GLASSKEY"), commands: bytes.includes("\r\ncommands\r\n") };
  };
  await expect.poll(holds).toEqual({ data: true, commands: false, ...parts });
  const link = await field.inputValue();
  await page.keyboard.press("Escape");
  return link;
}

async function follow(page, link) {
  await page.goto(link);
  await expect(page.getByRole("banner")).toContainText("Shared link");
  return consoleNumber(page, 1);
}

test("a link opens the same data, key and view in a fresh profile, without passwords", async ({
  cli,
  page,
  launch,
}) => {
  const value = String.raw`"臺南\n% + # & <b>x</b>"`;
  await cli.run("SELECT 3", `SET 城市 ${value} EX 1000`, "ACL SETUSER ann on >hunter2", "SET plain text");
  await cli.run("CONFIG SET zset-max-listpack-entries 7 masterauth hunter2 requirepass hunter2");
  await page.getByRole("button", { name: "Bitmap" }).click();
  const link = await share(page);
  expect(unpacked(link).includes("hunter2")).toBe(false);

  const other = await (await launch()).newPage();
  const opened = await follow(other, link);
  await expect(other.getByRole("heading", { name: "plain" })).toBeVisible();
  await expect(other.getByRole("figure", { name: /^Bitmap/ })).toBeVisible();
  expect(await opened.run("SELECT 3", "GET 城市")).toBe(value);
  expect(await opened.run("TTL 城市")).toMatch(/ (9\d\d|1000)$/);
  expect(await opened.run("ACL USERS")).toBe('1) "default"');
  expect(await opened.run("CONFIG GET zset-max-listpack-entries")).toContain('"7"');
});

test("commands alone run, away from the visitor's own data", async ({ cli, page, site }) => {
  await cli.run("FLUSHALL", "AUTH hunter2", "RPUSH queue a b", "INCR n", "LLEN queue");
  await page.getByRole("treeitem", { name: /^n\b/ }).click();
  const link = await share(page, { data: false, commands: true });
  expect(unpacked(link).includes("hunter2")).toBe(false);
  await cli.run("SET mine safe");

  const opened = await follow(page, link);
  await expect(opened.log).toContainText("LLEN queue(integer) 2");
  await expect(page.getByRole("heading", { name: "n", exact: true })).toBeVisible();
  expect(await opened.run("GET mine")).toBe("(nil)");
  await page.goto("about:blank");
  expect(await (await visit(page, site)).run("GET mine")).toBe('"safe"');
});

test("with the data, commands wait at the prompt, and a reload opens the link again", async ({ cli, page }) => {
  await cli.run("INCR n");
  const opened = await follow(page, `${await share(page, { commands: true })}).`);
  await expect(opened.input).toHaveValue("INCR n");
  await opened.input.press("Enter");
  await expect(opened.log).toContainText("(integer) 2");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await expect(opened.input).toHaveValue("INCR n");
  expect(await opened.run("GET n")).toBe('"1"');
});

test("a link that is cut short, newer or a bomb says so, and leaves the page working", async ({ cli, page, site }) => {
  await cli.run("SET k v");
  const link = await share(page);
  const faults = [
    [link.slice(0, -7), "cut short"],
    [linkTo(site, "*2\r\n$13\r\nglasskey-link\r\n$1\r\n2\r\n"), "newer Glasskey"],
    [linkTo(site, Buffer.alloc(200e6)), "16 MiB"],
    [linkTo(site, unpacked(link).subarray(0, -12)), "ends too soon"],
  ];
  for (const [address, cause] of faults) {
    await page.goto(address);
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(cause);
    await page.keyboard.press("Escape");
    await expect(page).toHaveURL(site);
  }
  expect(await cli.run("GET k")).toBe('"v"');
});

test("one click keeps a link's workspace, and takes the link out of the address", async ({ cli, page, site }) => {
  await cli.run("SET k v");
  const opened = await follow(page, await share(page));
  await opened.run("APPEND k 2");
  await page.getByRole("button", { name: "Keep it" }).click();
  await expect(page).toHaveURL(site);
  await page.reload();
  expect(await opened.run("GET k")).toBe('"v2"');
});

test("nothing can be typed ahead of a link, since it would run on the visitor's own data", async ({ page, site }) => {
  const gate = Promise.withResolvers();
  await page.route("**/ui.wasm", (route) => gate.promise.then(() => route.continue()));
  await page.goto(linkTo(site, "x"), { waitUntil: "commit" });
  await expect(page.getByText("Starting Redis in this tab.", { exact: true })).toBeVisible();
  await expect(page.getByRole("textbox")).toHaveCount(0);
  gate.resolve();
  await expect(page.getByRole("dialog", { name: /could not be opened/ })).toBeVisible();
});

test("the address and what is on show agree, through Back, Forward and links that are not followed", async ({
  cli,
  page,
  site,
}) => {
  const links = {};
  for (const value of ["first", "second"]) {
    await cli.run(`SET k ${value}`);
    links[value] = await share(page);
  }
  await cli.run("SET k mine");
  const expectShown = async (value, address) => {
    await expect(page).toHaveURL(address);
    await expect(page.getByRole("dialog")).toHaveCount(0);
    // The address changes first. A command sent before the workspace follows goes with the console that it was typed at.
    await expect(async () => {
      await cli.send("GET k");
      await expect(cli.log.locator(".gk-entry").last().locator(".gk-reply")).toHaveText(`"${value}"`, {
        timeout: 1000,
      });
    }).toPass();
  };
  await follow(page, links.first);
  await page.goto(links.second);
  await expectShown("second", links.second);
  await page.goBack();
  await expectShown("first", links.first);
  // Left open, it would reset the visitor's own workspace.
  await chooseInMenu(page, "Reset settings");
  await page.goBack();
  await expectShown("mine", site);
  await page.goForward();
  await expectShown("first", links.first);

  await cli.run("SET k edited");
  await expect.poll(() => mayUnload(page)).toBe(false);
  for (const [leave, button] of [
    [() => page.goto(links.second), "Cancel"],
    [() => page.goto(links.second.slice(0, -7)), "Close"],
    [() => page.goto(`${site}#`), "Cancel"],
  ]) {
    await leave();
    await expect(
      page.getByRole("dialog", { name: /^Leave|could not be opened/ }).getByRole("button", { name: button }),
    ).toBeFocused();
    await audit(page);
    await page.keyboard.press("Enter");
    await expectShown("edited", links.first);
  }
});

test("too much for a link becomes a file, which opens as the link would", async ({ cli, page }, testInfo) => {
  await cli.run(`EVAL "for i = 1, 5000 do redis.call('SADD', 'hashes', redis.sha1hex(i)) end" 0`, "SCARD hashes");
  const dialog = await shareDialog(page);
  await expect(dialog).toContainText("too much for a link");
  const downloading = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Save as a file" }).click();
  const download = await downloading;
  const path = testInfo.outputPath(download.suggestedFilename());
  await download.saveAs(path);
  await page.keyboard.press("Escape");
  await cli.run("FLUSHALL");

  await page.getByRole("button", { name: /^Workspace/ }).click();
  await page.getByRole("menuitem", { name: /^Import/ }).click();
  await page.locator("input[type=file]").first().setInputFiles(path);
  await expect(page.getByRole("heading", { name: "hashes" })).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("Shared link");
  expect(await cli.run("SCARD hashes")).toBe("(integer) 5000");
});

test("a link made at 127.0.0.1 says that others cannot open it", async ({ cli: _, page }) => {
  await expect(await shareDialog(page)).toContainText("opens only here");
});

test("on a phone, a link with no commands opens at its drawing", async ({ cli, page }) => {
  await cli.run("RPUSH jobs mail");
  const link = await share(page);
  await page.setViewportSize({ width: 360, height: 640 });
  await follow(page, link);
  await expect(figure(page, "Listpack")).toBeVisible();
});

test("the link is copied on a click", async ({ cli, page, context }) => {
  await context.grantPermissions(["clipboard-read"]);
  await cli.run("SET k v");
  const dialog = await shareDialog(page);
  await dialog.getByRole("button", { name: "Copy link" }).click();
  await expect(dialog.getByRole("button", { name: "Copied" })).toBeVisible();
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
});

test("a link of format 1 opens whole", async ({ page, site }) => {
  const opened = await follow(
    page,
    site + readFileSync(new URL("fixtures/link-1.txt", import.meta.url), "utf8").trim(),
  );
  await expect(opened.input).toHaveValue("ZRANK board ann");
  await expect(page.getByRole("figure", { name: /^Skiplist/ })).toBeVisible();
  expect(await opened.run("ZRANGE board 0 -1 WITHSCORES")).toBe('1) "ann"\n2) "1"\n3) "臺南"\n4) "2.5"');
  expect(await opened.run("TTL session")).toMatch(/ (3[45]\d\d|3600)$/);
  expect(await opened.run("FCALL hello 0")).toBe('"hi"');
});

const PLAYERS = ["CONFIG SET zset-max-listpack-entries 0", "20 ZADD board {i} p{i}"];
const TICKETS = `SADD tickets ${Array.from({ length: 200 }, (_, at) => `t${at}`).join(" ")}`;

/** The nodes around p10 in words, which give their heights. How many more are drawn depends on the room. */
async function skiplist(page, cli) {
  await cli.run("ZRANK board p10");
  await expect(sentence(figure(page, "Skiplist"))).toContainText("add up to 9");
  const nodes = outline(figure(page, "Skiplist")).filter({ hasText: /^p(8|9|10|11|12), / });
  await expect(nodes).toHaveCount(5);
  return nodes.allTextContents();
}

async function draws(cli) {
  const lines = ["SPOP tickets 3", "SRANDMEMBER tickets 3", "SPOP tickets", "1 SET lot {rand}", "GET lot"];
  const replies = [];
  for (const line of lines) replies.push(await cli.run(line));
  return replies.filter((_, at) => at !== 3);
}

for (const data of [true, false]) {
  test(`a link with ${data ? "data" : "commands"} gives all the same skiplist and draw`, async ({ cli, page }) => {
    await cli.run(TICKETS, ...PLAYERS);
    const link = await share(page, { data, commands: !data });
    const shared = await skiplist(page, cli);
    expect(shared.join()).toContain("p10, score 10, rank 9: L1");
    const results = [];
    for (const looksAround of [false, true]) {
      const other = await page.context().newPage();
      const opened = await follow(other, link);
      expect(await skiplist(other, opened)).toEqual(shared);
      if (looksAround) {
        await other.getByRole("treeitem", { name: /^tickets/ }).click();
        await expect(other.getByRole("heading", { name: "tickets", exact: true })).toBeVisible();
        await opened.run("SCARD tickets", "SISMEMBER tickets t7");
      }
      results.push(await draws(opened));
    }
    expect(results[1]).toEqual(results[0]);
  });
}

test("a stored link with a seed draws what it always drew", async ({ page, site }) => {
  const fragment = readFileSync(new URL("fixtures/link-1-seed.txt", import.meta.url), "utf8").trim();
  const opened = await follow(page, site + fragment);
  expect(await opened.run("SPOP tickets 3")).toBe('1) "13"\n2) "34"\n3) "49"');
});

test("a workspace that is filled before it is shown has hints and advice", async ({ cli, page }) => {
  await cli.run("SET k v");
  const opened = await follow(page, await share(page));
  await opened.input.fill("ZADD ");
  await expect(page.locator(".gk-hint").first()).toContainText("key");
  await opened.run("GTE k");
  await expect(opened.log.getByRole("note")).toContainText("Did you mean GET?");
});

test("on a phone, a link to data with no key in view opens at its keys", async ({ cli, page }) => {
  await cli.run("DEBUG POPULATE 1 shared");
  const link = await share(page);
  await page.setViewportSize({ width: 360, height: 640 });
  await follow(page, link);
  await expect(page.getByRole("tabpanel", { name: "Key browser" }).getByText("shared:")).toBeVisible();
});

test("a link to data opens in the database of its key", async ({ cli, page }) => {
  await cli.run("SET elsewhere 1", "SELECT 3", "RPUSH jobs a b");
  await expect(figure(page, "Listpack")).toBeVisible();
  const opened = await follow(page, await share(page));
  expect(await opened.run("LLEN jobs")).toBe("(integer) 2");
});

// The workspace menu: creating, switching, copying and deleting, and what must survive each.

import { chooseInMenu, consoleIn, expect, mayUnload, test, visit, workspaceButton } from "./harness.js";
import { stores } from "./saved.js";

const expectCurrent = (page, name) => expect(workspaceButton(page)).toHaveAccessibleName(`Workspace ${name}`);

async function submitName(page, action, name) {
  const dialog = await chooseInMenu(page, action);
  await dialog.getByRole("textbox", { name: "Name" }).fill(name);
  await page.keyboard.press("Enter");
  return dialog;
}

async function named(page, action, name) {
  await submitName(page, action, name);
  await expectCurrent(page, name);
}

async function switchTo(page, name) {
  await workspaceButton(page).click();
  await page.getByRole("menuitemradio", { name }).click();
  await expectCurrent(page, name);
}

async function expectListed(page, names) {
  await workspaceButton(page).click();
  await expect(page.getByText(/This site uses.*in reserve/)).toBeVisible();
  await expect(page.getByRole("menuitemradio").locator("bdi")).toHaveText(names);
  await page.keyboard.press("Escape");
}

/** Opens a workspace as a program would, as `db` in the page. */
const openInPage = (page, name) =>
  page.evaluate(async (name) => {
    globalThis.db = await (await import("./glasskey.js")).open({ name });
  }, name);

/** Keeps the page's next copy from getting beyond its export, until `resume()` is called there. */
const stallCopy = (page) =>
  page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = function () {
      Blob.prototype.arrayBuffer = arrayBuffer;
      return new Promise((resolve) => {
        globalThis.resume = () => resolve(arrayBuffer.call(this));
      });
    };
  });

const stalled = (page) => page.waitForFunction(() => globalThis.resume);

test("workspaces are apart, and each tab remembers its own", async ({ page, cli, context, site }) => {
  await cli.run("SET k first");
  await named(page, "New workspace", "第一课 <b>");
  await expect(cli.input).toBeFocused();
  await expect(cli.log).toBeEmpty();
  expect(await cli.run("GET k")).toBe("(nil)");

  const other = await context.newPage();
  const otherCli = await visit(other, site);
  await expectCurrent(other, "第一课 <b>");
  await switchTo(other, "default");
  expect(await otherCli.run("GET k")).toBe('"first"');
  await page.reload();
  await expectCurrent(page, "第一课 <b>");
});

test("a name is tidied, and a bad one is explained", async ({ page, cli: _ }) => {
  const dialog = await submitName(page, "New workspace", "  ");
  const field = dialog.getByRole("textbox");
  await expect(dialog.getByRole("alert")).toHaveText("Give the workspace a name.");
  for (const [name, problem] of [
    ["x".repeat(61), "at most 60"],
    [" default ", "already a workspace called “default”"],
  ]) {
    await field.fill(name);
    await field.press("Enter");
    await expect(dialog.getByRole("alert")).toContainText(problem);
    await expect(field).toBeFocused();
  }
  await field.fill("");
  for (const composing of [{ isComposing: true }, { keyCode: 229 }]) {
    await field.dispatchEvent("keydown", { key: "Enter", ...composing });
  }
  await expect(dialog.getByRole("alert")).toHaveCount(0);
  await field.fill(" cafe\u0301   2 ");
  await field.press("Enter");
  await expectCurrent(page, "caf\u00e9 2");
  expect(await stores(page)).toEqual(["caf\u00e9 2", "default"]);
});

test("the menu works by keyboard, and follows workspaces that a program makes", async ({ page, cli: _ }) => {
  await workspaceButton(page).press("Enter");
  await expect(page.getByRole("menuitemradio", { name: "default", checked: true })).toBeFocused();
  await openInPage(page, "notes");
  await page.evaluate(() => db.call("SET", "k", "x".repeat(50_000)));
  await expect(page.getByRole("menuitemradio", { name: /^notes 5\d\.\d kB$/ })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expectCurrent(page, "notes");
  await chooseInMenu(page, "Rename");
  await page.keyboard.press("Escape");
  await expect(workspaceButton(page)).toBeFocused();
});

test("settings, users, functions and encodings survive a reload, a duplicate and a rename", async ({ page, cli }) => {
  const facts = `EVAL "return {redis.call('OBJECT', 'ENCODING', 's'), redis.call('TTL', 't') > 0}" 0`;
  await cli.run(
    `FUNCTION LOAD "#!lua name=lib\\nredis.register_function('seven', function() return 7 end)"`,
    `SADD s a ${"x".repeat(65)}`,
    `SREM s ${"x".repeat(65)}`,
    "SET t v EX 1000",
    "ACL SETUSER ann on >pw ~* +@all",
    "CONFIG SET maxmemory-policy allkeys-lfu requirepass secret",
  );
  const expectAll = async () => {
    expect(await cli.run("GET t")).toContain("NOAUTH");
    expect(await cli.run("AUTH ann pw", "CONFIG GET maxmemory-policy")).toContain("allkeys-lfu");
    expect(await cli.run("FCALL seven 0")).toBe("(integer) 7");
    expect(await cli.run(facts)).toBe('1) "hashtable"\n2) (integer) 1');
  };
  await page.reload();
  await expectAll();
  await named(page, "Duplicate", "copy");
  await expectAll();
  await cli.input.fill("half typed");
  await named(page, "Rename", "renamed");
  await expect(cli.input).toHaveValue("half typed");
  await page.reload();
  await expectCurrent(page, "renamed");
  await cli.input.press("ArrowUp");
  await expect(cli.input).toHaveValue(facts);
  await expectAll();
  expect(await stores(page)).toEqual(["default", "renamed"]);
});

test("a copy that is cancelled, or whose tab dies, leaves only the original", async ({ page, cli, context, site }) => {
  await cli.run("SET k v");
  await stallCopy(page);
  const dialog = await submitName(page, "Duplicate", "half");
  await stalled(page);
  await expect(dialog.getByRole("progressbar")).toBeVisible();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await page.evaluate(() => resume());
  await expect(dialog).toHaveCount(0);
  await expect.poll(() => stores(page)).toEqual(["default"]);

  await stallCopy(page);
  await submitName(page, "Rename", "half");
  await expect.poll(() => stores(page)).toEqual(["default", "half"]);
  const other = await context.newPage();
  const otherCli = await visit(other, site);
  await expectListed(other, ["default"]);
  await page.close();
  await other.reload();
  expect(await otherCli.run("GET k")).toBe('"v"');
  await expect.poll(() => stores(other)).toEqual(["default"]);
});

test("a copy that waits for a busy engine can be cancelled, to get at Stop", async ({ page, cli }) => {
  await cli.run("CONFIG SET script-time-limit 600000");
  await cli.send('EVAL "while true do end" 0');
  const dialog = await submitName(page, "Rename", "moved");
  await expect(dialog.getByRole("progressbar")).toBeVisible();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect.poll(() => stores(page)).toEqual(["default"]);
  await expectCurrent(page, "default");
});

test("a rename loses none of another tab's writes, and that tab follows", async ({ page, cli, context, site }) => {
  await cli.run("SET n 0");
  const other = await context.newPage();
  const otherCli = await visit(other, site);
  await otherCli.run("PING");
  await openInPage(other, "default");
  const counting = other.evaluate(async () => {
    for (let last = 0; ; ) {
      const reply = await db.call("INCR", "n").catch((error) => error);
      // The rename may come between a write and its reply, and then the error says so.
      if (reply instanceof Error) return reply.name === "OutcomeUnknownError" ? [last, last + 1] : [last];
      last = reply;
    }
  });
  await expect.poll(() => cli.run("GET n")).not.toBe('"0"');
  await named(page, "Rename", "moved");
  await expectCurrent(other, "moved");
  await expect(other.getByText("“default” was renamed in another tab")).toBeVisible();
  expect((await counting).map((count) => `"${count}"`)).toContain(await otherCli.run("GET n"));
  expect(await stores(page)).toEqual(["moved"]);
});

test("a change that gets in during a rename is copied too", async ({ page, cli }) => {
  await openInPage(page, "default");
  await stallCopy(page);
  await submitName(page, "Rename", "moved");
  await stalled(page);
  await page.evaluate(() => db.call("ACL", "SETUSER", "late").then(resume));
  await expectCurrent(page, "moved");
  expect(await cli.run("ACL USERS")).toContain("late");
});

test("an import that another tab's rename cuts short says so", async ({ page, cli, context, site }) => {
  await cli.run("SET k v");
  const dialog = await chooseInMenu(page, "Import");
  const file = { name: "late.redis", mimeType: "text/plain", buffer: Buffer.from("SET k late") };
  await dialog.locator("input[type=file]").first().setInputFiles(file);
  await dialog.getByRole("radio", { name: /^Add/ }).check();
  await stallCopy(page);
  await dialog.getByRole("button", { name: "Import" }).click();
  await stalled(page);
  const other = await context.newPage();
  await visit(other, site);
  await named(other, "Rename", "moved");
  await page.evaluate(() => resume());
  await expect(dialog).toContainText(/Nothing was imported|whole or not at all/);
  await page.keyboard.press("Escape");
  await expectCurrent(page, "moved");
  expect(await cli.run("GET k")).toBe('"v"');
});

test("a tab on a deleted workspace is told, and does not make it anew", async ({ page, cli, context, site }) => {
  await cli.run("SET k v");
  await named(page, "New workspace", "doomed");
  const other = await context.newPage();
  const otherCli = await visit(other, site);
  await otherCli.run("SET k w");
  await (await chooseInMenu(page, "Delete…")).getByRole("button", { name: "Delete" }).click();
  await expectCurrent(page, "default");
  await expect(other.getByRole("alert")).toContainText("deleted in another tab");
  await otherCli.send("SET k again");
  await expectListed(other, ["default"]);
  await other.reload();
  expect(await otherCli.run("GET k")).toBe('"v"');
  expect(await stores(page)).toEqual(["default"]);
});

test("a temporary workspace is kept with one click, and its changes are not lost in silence", async ({ page, cli }) => {
  await cli.run("SET k mine");
  await page.getByRole("button", { name: "Share" }).click();
  const field = page.getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#link=/);
  const link = await field.inputValue();
  await page.keyboard.press("Escape");
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const follow = async (value) => {
    await page.goto(link);
    await expect(page.getByRole("region", { name: "Shared link" })).toBeVisible();
    if (!value) return;
    await cli.run(`SET k ${value}`);
    await expect.poll(() => mayUnload(page)).toBe(false);
  };

  await follow();
  await click("Go back");
  await expectCurrent(page, "default");
  await follow("dropped");
  await click("Go back");
  await click("Cancel");
  expect(await cli.run("GET k")).toBe('"dropped"');
  await click("Go back");
  await click("Discard changes");
  await expectCurrent(page, "default");
  await follow("left");
  await click("Go back");
  await click("Keep and leave");
  await expectCurrent(page, "default");
  expect(await cli.run("GET k")).toBe('"mine"');
  await follow("kept");
  await click("Keep it");
  await expectCurrent(page, "Shared link 2");
  await page.reload();
  expect(await cli.run("GET k")).toBe('"kept"');
  await expectListed(page, ["default", "Shared link", "Shared link 2"]);
});

test("deleting asks first, and leads to another workspace or an empty one", async ({ page, cli }) => {
  await cli.run("SET k v");
  await named(page, "Duplicate", "spare");
  await workspaceButton(page).click();
  await expect(page.getByRole("menuitemradio", { name: /^spare .*B$/ })).toBeVisible();
  await page.getByRole("menuitem", { name: "Delete…" }).click();
  const dialog = page.getByRole("dialog", { name: "Delete “spare”?" });
  await expect(dialog).toContainText(/It holds .*B of data/);
  await expect(dialog.getByRole("button", { name: "Cancel" })).toBeFocused();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expectCurrent(page, "default");
  expect(await stores(page)).toEqual(["default"]);

  await (await chooseInMenu(page, "Delete…")).getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("“default” was deleted")).toBeVisible();
  await cli.input.press("ArrowUp");
  await expect(cli.input).toHaveValue("");
  expect(await cli.run("GET k")).toBe("(nil)");
});

test("a workspace that cannot be opened can be left, and stays until it is deleted", async ({ page, cli }) => {
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("glasskey:future", 99).onsuccess = ({ target }) => resolve(target.result.close());
      }),
  );
  await switchTo(page, "future");
  await expect(page.getByRole("alert")).toContainText("newer");
  await switchTo(page, "default");
  expect(await cli.run("PING")).toBe("PONG");
  expect(await stores(page)).toEqual(["default", "future"]);
  await (await chooseInMenu(page, "Delete future")).getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => stores(page)).toEqual(["default"]);
});

test("resetting the settings ends any lock-out for good, and keeps the data", async ({ page, cli }) => {
  const confirm = () => page.getByRole("dialog").getByRole("button", { name: "Reset settings" }).click();
  await cli.run("SET k v", "CONFIG SET requirepass forgotten maxmemory 1 maxclients 1 min-replicas-to-write 1");
  await page.reload();
  expect(await cli.run("GET k")).toBe("(error) NOAUTH Authentication required.");
  await cli.log.getByRole("button", { name: "Reset settings" }).click();
  await confirm();
  await expect(page.getByText("back to its default, with no users")).toBeVisible();
  await page.reload();
  expect(await cli.run("APPEND k w")).toBe("(integer) 2");

  await cli.run("CLIENT PAUSE 9999999 ALL");
  await cli.send("GET k");
  await chooseInMenu(page, "Reset settings");
  await confirm();
  await expect(cli.log).toContainText('"vw"');
});

test("persistent storage is asked for on a gesture, never on load", async ({ page, site }) => {
  await page.addInitScript(() => {
    globalThis.asked = 0;
    navigator.storage.persist = async () => ++globalThis.asked > 2;
    navigator.storage.persisted = async () => globalThis.asked > 2;
  });
  await (await visit(page, site)).run("SET k v");
  await expectListed(page, ["default"]);
  expect(await page.evaluate(() => asked)).toBe(0);
  await named(page, "New workspace", "mine");
  expect(await page.evaluate(() => asked)).toBe(1);
  await workspaceButton(page).click();
  await expect(page.getByText("may clear this data")).toBeVisible();
  const ask = page.getByRole("button", { name: "Ask the browser to keep it" });
  await ask.click();
  await expect(page.getByText("The browser said no")).toBeVisible();
  await ask.click();
  await expect(page.getByText("keeps this data until you clear it")).toBeVisible();
});

test("an embedded playground knows no other workspace, and its dialogs work in a shadow root", async ({
  page,
  site,
}) => {
  await visit(page, site);
  await page.evaluate(async (site) => {
    const host = document.createElement("div");
    host.style.height = "500px";
    document.body.replaceChildren(host);
    await (await import(`${site}mount.js`)).mount(host.attachShadow({ mode: "open" }), { workspace: "docs" });
  }, site);
  await consoleIn(page).run("CONFIG SET timeout 77");
  await workspaceButton(page).click();
  await expect(page.getByRole("menu").locator("button")).toHaveText(["Import…", "Export…", "Reset settings…"]);
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Reset settings" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(await consoleIn(page).run("CONFIG GET timeout")).toContain('"0"');
});

test("where storage is denied, the menu says why it can do less, and closing the tab asks first", async ({
  page,
  context,
  site,
}) => {
  await context.route("**/worker.js", async (route) => {
    const denial = 'IDBFactory.prototype.open = () => { throw new DOMException("No", "SecurityError"); };';
    const response = await route.fetch();
    await route.fulfill({ response, body: denial + (await response.text()) });
  });
  const cli = await visit(page, site);
  await cli.run("PING");
  expect(await mayUnload(page)).toBe(true);
  await cli.run("SET k v");
  await expect.poll(() => mayUnload(page)).toBe(false);
  await workspaceButton(page).click();
  await expect(page.getByText("workspaces cannot be saved or listed")).toBeVisible();
  await expect(page.getByRole("menuitem", { disabled: false })).toHaveText(["Import…", "Export…", "Reset settings…"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("the longest name leaves the top bar, the menu and the dialogs on screen", async ({ page, cli: _ }) => {
    await named(page, "New workspace", "W".repeat(60));
    await expect(page.getByRole("button", { name: "Switch to the dark theme" })).toBeInViewport({ ratio: 1 });
    await workspaceButton(page).tap();
    await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 0.99 });
    await page.getByRole("menuitem", { name: "Rename" }).tap();
    await expect(page.getByRole("dialog", { name: /^Rename/ })).toBeInViewport({ ratio: 0.99 });
  });
});

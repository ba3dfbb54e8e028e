import { audit, expect, test, visit } from "./harness.js";

const inspector = (page) => page.getByRole("region", { name: "Inspector" });
const rows = (page, name = "Value") => inspector(page).getByRole("table", { name }).locator("tbody tr");
/** A drawing may have a button of the same name. */
const press = (scope, name) =>
  scope.getByRole("button", { name, exact: true }).and(scope.locator(":not(figure *)")).click();
const field = (page, name) => page.getByRole("dialog").getByRole("textbox", { name, exact: true });
const fill = (type, count, extra = "") =>
  `EVAL "for i = 0, ${count - 1} do redis.call('${type}', KEYS[1], ${extra}'item:' .. i) end" 1 big`;

/** Opens an editor from the inspector, types into its fields, and confirms it. */
async function edit(page, opener, typed, confirm = "Save") {
  await press(inspector(page), opener);
  for (const [name, text] of Object.entries(typed)) await field(page, name).fill(text);
  await press(page.getByRole("dialog"), confirm);
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("an edit shows its command, runs it in the console, and keeps the TTL", async ({ page, cli }) => {
  await cli.run("SET k old EX 9000");
  await press(inspector(page), "Edit");
  await expect(field(page, "Value")).toBeFocused();
  await field(page, "Value").fill("<b>new</b>");
  const command = "SET k <b>new</b> IFEQ old KEEPTTL";
  await expect(page.getByRole("group", { name: "Will run" })).toContainText(command);
  await page.keyboard.press("Control+Enter");
  await expect(cli.log).toContainText(command);
  await expect(inspector(page).getByRole("button", { name: "Edit", exact: true })).toBeFocused();
  expect(await cli.run("TTL k")).toMatch(/\d{4}$/);
});

test("the third item of a b a c is changed and removed in place", async ({ page, cli }) => {
  await cli.run("RPUSH k a b a c");
  await press(rows(page).nth(2), "Edit: a");
  await field(page, "Element").fill("x");
  await field(page, "Element").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await field(page, "Element").fill("臺南");
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveText(["0a", "1b", "2臺南", "3c"]);
  await cli.run("LSET k 2 a");
  await press(rows(page).nth(2), "Remove: a");
  await press(page.getByRole("dialog"), "Remove");
  await expect(rows(page)).toHaveText(["0a", "1b", "2c"]);
});

test("an edit breaks a typed WATCH, as another client's would", async ({ page, cli }) => {
  await cli.run("RPUSH k a", "WATCH k");
  await edit(page, "Edit: a", { Element: "b" });
  await expect(rows(page)).toHaveText(["0b"]);
  expect(await cli.run("MULTI", "RPOP k", "EXEC")).toBe("(nil)");
});

test("a text field loses no CR, BOM or NUL, and no digit of JSON", async ({ page, cli }) => {
  await cli.run(String.raw`SET k "\xef\xbb\xbfa\r\nb\r"`);
  await press(inspector(page), "Edit");
  await field(page, "Value").press("Control+End");
  await page.keyboard.type(String.raw`\x00`);
  await press(page.getByRole("dialog"), "Hex");
  await expect(field(page, "Value")).toHaveValue("ef bb bf 61 0d 0a 62 0d 00");
  await press(page.getByRole("dialog"), "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await cli.run("GET k")).toBe(String.raw`"\xef\xbb\xbfa\r\nb\r\x00"`);

  await cli.run(`SET j '{"id":123456789012345678,"id":1.0}'`);
  await press(inspector(page), "JSON");
  await expect(inspector(page).locator("pre")).toHaveText('{ "id": 123456789012345678, "id": 1.0 }');
  await edit(page, "Edit", {});
  await expect(cli.log.locator(".gk-entry").last()).toContainText("SET j '");
});

test("an open editor outlasts other clients, and tells of their changes", async ({ page, context, site, cli }) => {
  const other = await visit(await context.newPage(), site);
  await page.bringToFront();
  await cli.run("HSET k f old");
  await press(inspector(page), "Edit: f");
  await field(page, "Value").fill("mine");
  await other.run("HSET k g 1", "HSET k f theirs");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("It is now: theirs");
  await press(dialog, "Keep what I typed");
  await expect(dialog).toContainText("HSET k f mine");
  await other.run("PEXPIRE k 1");
  await expect(dialog.getByRole("alert")).toContainText("expired");
  await press(dialog, "Save");
  await expect(field(page, "Value")).toHaveValue("mine");
  expect(await other.run("EXISTS k")).toBe("(integer) 0");
});

test("a key is renamed, copied, timed and deleted, and nothing is overwritten unasked", async ({ page, cli }) => {
  await cli.run("SET taken theirs", "SET k v");
  await press(inspector(page), "Rename key");
  await field(page, "New name").fill("taken");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already exists");
  await page.getByRole("checkbox", { name: "Overwrite it" }).check();
  await press(page.getByRole("dialog"), "Rename");
  await expect(inspector(page).getByRole("heading", { name: "taken" })).toBeVisible();
  await edit(page, "Copy key", { "New name": "twin" }, "Copy");
  await expect(inspector(page).getByRole("heading", { name: "twin" })).toBeVisible();
  await edit(page, "Set TTL", { TTL: "1h 30m" });
  await edit(page, "Set TTL", {}, "Remove TTL");
  await edit(page, "Delete key", {}, "Delete");
  await expect(cli.log).toContainText(/RENAME k taken.*COPY taken twin.*EXPIRE twin 5400.*PERSIST twin.*DEL twin/s);
});

test("a stream's entries, groups and pending entries are managed by clicking", async ({ page, cli }) => {
  const id = "12345678901234567-76543210987654321";
  await cli.run("XADD k 1700000000000-0 f v");
  await expect(rows(page)).toContainText(/2023-11-1\d \d\d:\d\d:20/);
  await press(inspector(page), "Add");
  await field(page, "Field").fill("f");
  await field(page, "ID").fill("5");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("equal or smaller");
  await field(page, "ID").fill(id);
  await page.keyboard.press("Enter");
  await press(inspector(page), "Newest first");
  await expect(rows(page).first()).toContainText(id);

  await press(inspector(page), "Groups 0");
  await edit(page, "New group", { Group: "g", "Last delivered ID": "0" }, "Create");
  await expect(rows(page, "Groups").getByRole("cell")).toHaveText(["g", "0-0", "0", "0", "2", ""]);
  await press(inspector(page), "g");
  await edit(page, "Read", { Consumer: "ann", Count: "2" }, "Read");
  await edit(page, `Claim: ${id}`, { Consumer: "bo" }, "Claim");
  await edit(page, "Acknowledge: 1700000000000-0", {}, "Acknowledge");
  await expect(rows(page, "Pending").getByRole("cell")).toHaveText([id, "bo", "2", /^\d+s$/, ""]);
  await audit(page);
});

test("any place of a long value is reached at once, or found", async ({ page, cli }) => {
  await cli.run(fill("RPUSH", 5000));
  await press(inspector(page), "Last page");
  await expect(rows(page).last()).toHaveText("4,999item:4999");
  await inspector(page).getByRole("textbox", { name: "Go to" }).fill("2500");
  await page.keyboard.press("Enter");
  await expect(rows(page).first()).toHaveText("2,500item:2500");
  await inspector(page).getByRole("searchbox", { name: "Find in value" }).fill("M:4321");
  await expect(rows(page)).toHaveText(["4,321item:4321"]);
});

test("a 12 MB string is read a window at a time, and is not offered for editing", async ({ page, cli }) => {
  await cli.run("SETRANGE k 12000000 end");
  await press(inspector(page), "Edit");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Too large to edit here");
  await expect(field(page, "Value")).not.toBeEditable();
  await page.getByRole("dialog").getByRole("slider").press("End");
  await expect(field(page, "Value")).toHaveValue("64");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the viewers and editors pass an audit in ${colorScheme}`, async ({ page, cli }) => {
    await page.emulateMedia({ colorScheme });
    await cli.run(fill("ZADD", 30, "1700000000 + i, "));
    await expect(rows(page)).toHaveCount(25);
    await audit(page);
    await press(inspector(page), "Edit: item:0");
    await field(page, "Member").fill("item:1");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already exists");
    await audit(page);
  });
}

import { audit, expect, test, visit } from "./harness.js";

const tree = (page) => page.getByRole("tree", { name: "Keys" });
const item = (page, name) => tree(page).getByRole("treeitem", { name });
const inspected = (page) => page.getByRole("region", { name: "Inspector" }).getByRole("heading", { level: 2 }).last();
const paths = (page) =>
  tree(page)
    .getByRole("treeitem")
    .evaluateAll((rows) => rows.map((row) => row.title.split(", ")[0]));
const filter = (page) => page.getByRole("searchbox", { name: "Filter keys" });
async function confirm(page, name) {
  await page.getByRole("dialog").getByRole("button", { name }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}
const fill = (from, to) => `MSET ${Array.from({ length: to - from }, (_, n) => `k:${from + n} v`).join(" ")}`;

test("the tree follows the data, with types, sizes and a TTL that runs out", async ({ page, cli }) => {
  await page.getByRole("button", { name: "SET hello world" }).first().click();
  await cli.run("HSET user:10 a 1 b 2", "RPUSH user:9 x", "SET brief v EX 900");
  await expect.poll(() => paths(page)).toEqual(["user:", "user:9", "user:10", "brief", "hello"]);
  await expect(item(page, "user:10, hash, 2 fields")).toBeVisible();
  const left = await item(page, /^brief.*expires in 1\dm/).innerText();
  await expect.poll(() => item(page, "brief").innerText()).not.toBe(left);
  await cli.run("PEXPIRE brief 300");
  await expect(item(page, "brief")).toBeHidden();
  await cli.run("FLUSHDB");
  await expect(page.getByText("No keys yet")).toBeVisible();
});

test("the filter takes text or a pattern", async ({ page, cli }) => {
  await cli.run("MSET user:1 v user:2 v superuser v other v");
  await filter(page).fill("USER");
  await expect.poll(() => paths(page)).toEqual(["user:", "user:1", "user:2", "superuser"]);
  await filter(page).fill("user:[2-9]");
  await cli.run("SET user:3 v");
  await expect.poll(() => paths(page)).toEqual(["user:", "user:2", "user:3"]);
  await filter(page).fill("nothing");
  await expect(page.getByText("No key matches.")).toBeVisible();
});

test("the tree shows the console's database, or the one picked", async ({ page, cli }) => {
  await cli.run("SET zero v", "SELECT 5", "SET five v");
  await expect.poll(() => paths(page)).toEqual(["five"]);
  const picker = page.getByRole("combobox", { name: "Database" });
  await picker.selectOption({ label: "db0 (1)" });
  await expect.poll(() => paths(page)).toEqual(["zero"]);
  await cli.run("SELECT 2");
  await expect(picker).toHaveValue("2");
});

test("odd keys can each be found, opened and deleted", async ({ page, cli }) => {
  const keys = ['""', ":", ":a", "a", "a:", "a::b", "a:b", String.raw`"\xff\x00"`, '" "', "臺南", "x".repeat(3000)];
  await cli.run(`MSET ${keys.map((key, n) => `${key} value-${n}.`).join(" ")}`);
  const leaves = tree(page).locator("[role=treeitem]:not([aria-expanded])");
  await expect(leaves).toHaveCount(keys.length);
  for (const [n, key] of keys.entries()) {
    await filter(page).fill(key);
    const label = key.slice(0, 512).replaceAll("\\", "\\\\") + (key.length > 512 ? "…" : "");
    const row = leaves.and(page.locator(`[title^='${label}, ']`));
    await row.click();
    await expect(page.getByRole("region", { name: "Inspector" }).getByText(`value-${n}.`).first()).toBeVisible();
    await tree(page).press("Delete");
    await confirm(page, "Delete 1 key");
    await expect(row).toBeHidden();
    await expect(page.getByRole("combobox", { name: "Database", exact: true })).toContainText(
      n < keys.length - 1 ? `db0 (${keys.length - n - 1})` : "db0db1",
    );
  }
});

test("a TTL of decades is positive and counts on", async ({ page, cli }) => {
  await cli.run("SETEX k 2147483667 v");
  await expect(item(page, /^k, string, 1 byte, embstr, \d+ B of memory, expires in 24,855d 3h$/)).toBeVisible();
  expect(await cli.run("TTL k")).toMatch(/21474836\d\d/);
});

test("the list can be flat, and of one type", async ({ page, cli }) => {
  await cli.run("MSET a:1 v a:2 v", "SADD a:3 m", "SADD b m");
  await page.getByRole("button", { name: "Flat list" }).click();
  await expect.poll(() => paths(page)).toEqual(["a:1", "a:2", "a:3", "b"]);
  await page.getByRole("combobox", { name: "Type filter" }).selectOption("set");
  await expect.poll(() => paths(page)).toEqual(["a:3", "b"]);
  await expect(page.getByText("2 of 4 keys")).toBeVisible();
  await cli.run("SET b v");
  await expect.poll(() => paths(page)).toEqual(["a:3"]);
});

test("the list can keep to keys with no TTL, and then deletes only one at a time", async ({ page, cli }) => {
  await cli.run("MSET a:1 v a:2 v", "SET a:3 v EX 900");
  await page.getByRole("button", { name: "Only keys with no TTL" }).click();
  await expect.poll(() => paths(page)).toEqual(["a:", "a:1", "a:2"]);
  await expect(page.getByText("No TTL: 2 of 3 keys")).toBeVisible();
  await item(page, "a:, 2 keys").click();
  await tree(page).press("Delete");
  await expect.poll(() => paths(page)).toEqual(["a:"]);
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByRole("button", { name: /^Delete (all|the current)/ })).toHaveCount(0);
});

test("an empty database leads to those that have keys", async ({ page, cli }) => {
  await cli.run("SELECT 3", "SET three v", "SELECT 0");
  await expect(page.getByText("No keys in db0")).toBeVisible();
  await page.getByRole("button", { name: "db3 · 1 key" }).click();
  await expect.poll(() => paths(page)).toEqual(["three"]);
  expect(await cli.run("EXISTS three")).toBe("(integer) 1");
});

test("a narrow list gives its room to names", async ({ page, cli }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await cli.run(fill(0, 20), "SET session v EX 86000");
  const isWhole = (element) => element.scrollWidth <= element.clientWidth;
  expect(
    await item(page, /^session/)
      .locator(".gk-row-name")
      .evaluate(isWhole),
  ).toBe(true);
  const widths = () => page.locator(".gk-keys-scope > select").evaluateAll((all) => all.map((it) => it.clientWidth));
  const narrow = await widths();
  await page.setViewportSize({ width: 1500, height: 768 });
  expect(await widths()).toEqual(narrow);
});

test("deleting a folder takes no key that merely matches its name", async ({ page, cli }) => {
  await cli.run("MSET a*:1 v a*:2 v ab:1 v a* v");
  await item(page, "a*:, 2 keys").hover();
  await item(page, "a*:, 2 keys").getByTitle("Delete", { exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["a*:1", "a*:2"]);
  await page.keyboard.press("Escape");
  await expect(item(page, "a*:1")).toBeVisible();
  await page.getByRole("button", { name: "Delete the current row" }).click();
  await confirm(page, "Delete 2 keys");
  await expect.poll(() => paths(page)).toEqual(["ab:1", "a*"]);
  await expect(cli.log).toContainText(/SCAN 0 MATCH "?a\\+\*:\*"? COUNT 100/);
  await expect(cli.log).toContainText(/UNLINK a\*:\d a\*:\d/);
});

test("delete by pattern counts first, and takes only what it counted", async ({ page, cli, context, site }) => {
  await cli.run(fill(0, 4000), "SADD k:set m", "SET other v");
  const other = await visit(await context.newPage(), site);
  await page.bringToFront();
  await filter(page).fill("K:");
  await page.getByRole("combobox", { name: "Type filter" }).selectOption("string");
  await expect(page.getByText("4,000 of 4,002 keys")).toBeVisible();
  await page.getByRole("button", { name: "Delete all matches" }).click();
  await expect(page.getByText("4,000 keys will be deleted.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Cancel" })).toBeFocused();
  await audit(page);
  await other.run("SET k:late v");
  await confirm(page, "Delete 4,000 keys");
  await expect(cli.log).toContainText("UNLINK calls not shown: 2. Deleted 4,000 keys in all.");
  expect(await cli.run("EXISTS k:late k:set other")).toContain("3");
  expect(await cli.run("DBSIZE")).toBe("(integer) 3");
});

test("the bar opens the dialog for a new key", async ({ page, cli }) => {
  await cli.run("SET k v");
  await page.getByRole("region", { name: "Key browser" }).getByRole("button", { name: "New key" }).click();
  await expect(page.getByRole("dialog", { name: "New key" })).toBeVisible();
});

test("a refused deletion says why", async ({ page, cli }) => {
  await cli.run("SET k v", "ACL SETUSER default -unlink");
  await item(page, "k,").click();
  await tree(page).press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete 1 key" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("NOPERM");
});

test("the keyboard walks the tree", async ({ page, cli }) => {
  await cli.run("MSET a:1 v a:2 v b v");
  await expect(item(page, "a:2")).toBeVisible();
  const press = async (key, row) => {
    await tree(page).press(key);
    await expect(page.locator(".gk-cursor")).toHaveAccessibleName(row);
  };
  await press("End", /^b,/);
  await press("ArrowUp", /^a:2,/);
  await press("Enter", /^a:2,/);
  await expect(inspected(page)).toHaveText("a:2");
  await press("ArrowLeft", /^a:,/);
  await press("ArrowLeft", /^a:,/);
  await expect.poll(() => paths(page)).toEqual(["a:", "b"]);
  await press("ArrowRight", /^a:,/);
  await expect(item(page, "a:2")).toHaveAttribute("aria-selected", "true");
  await press("b", /^b,/);
  await press("Home", /^a:,/);
  await press("Enter", /^a:,/);
  await expect.poll(() => paths(page)).toEqual(["a:", "b"]);
  await press("*", /^a:,/);
  await expect(item(page, "a:2")).toBeVisible();
});

test("among thousands, the touched key is revealed and the place is kept", async ({ page, cli }) => {
  await cli.run(fill(5000, 20_000), "GET k:12345");
  await expect(item(page, "k:12345,")).toBeInViewport();
  await expect(page.getByText("15,000 keys", { exact: true })).toBeVisible();
  expect((await paths(page)).length).toBeLessThan(120);

  await tree(page).evaluate((element) => element.scrollBy(0, 280));
  const place = await item(page, "k:12345,").boundingBox();
  await cli.run("MULTI", fill(0, 5000), "GET k:12345", "EXEC");
  await expect(page.getByText("20,000 keys", { exact: true })).toBeVisible();
  await expect.poll(() => item(page, "k:12345,").boundingBox()).toEqual(place);
  await cli.run(`UNLINK ${Array.from({ length: 3000 }, (_, n) => `k:${n}`).join(" ")}`);
  await expect(page.getByText("17,000 keys", { exact: true })).toBeVisible();
  await expect.poll(() => item(page, "k:12345,").boundingBox()).toEqual(place);
  await tree(page).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(item(page, "k:19999,")).toBeInViewport();
});

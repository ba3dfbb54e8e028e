import { expect, test } from "./harness.js";

const tree = (page) => page.getByRole("tree", { name: "Keys" });
const item = (page, name) => tree(page).getByRole("treeitem", { name });
const inspected = (page) => page.getByRole("region", { name: "Inspector" }).getByRole("heading", { level: 2 });
const paths = (page) =>
  tree(page)
    .getByRole("treeitem")
    .evaluateAll((rows) => rows.map((row) => row.ariaLabel.split(", ")[0]));
const fill = (from, to) => `MSET ${Array.from({ length: to - from }, (_, n) => `k:${from + n} v`).join(" ")}`;

test("the tree follows the data, with types, sizes and a TTL that runs out", async ({ page, cli }) => {
  await page.getByRole("button", { name: "SET hello world" }).first().click();
  await cli.run("HSET user:10 a 1 b 2", "RPUSH user:9 x", "SET brief v EX 900");
  await expect.poll(() => paths(page)).toEqual(["brief", "hello", "user:", "user:9", "user:10"]);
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
  const filter = page.getByRole("searchbox", { name: "Filter keys" });
  await filter.fill("USER");
  await expect.poll(() => paths(page)).toEqual(["superuser", "user:", "user:1", "user:2"]);
  await filter.fill("user:[2-9]");
  await cli.run("SET user:3 v");
  await expect.poll(() => paths(page)).toEqual(["user:", "user:2", "user:3"]);
  await filter.fill("nothing");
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

test("odd keys can each be opened", async ({ page, cli }) => {
  const keys = ['""', ":", ":a", "a", "a:", "a::b", "a:b", String.raw`"\xff\x00"`, '" "', "臺南", "x".repeat(3000)];
  await cli.run(`MSET ${keys.map((key, n) => `${key} value-${n}.`).join(" ")}`);
  const leaves = tree(page).locator("[role=treeitem]:not([aria-expanded])");
  await expect(leaves).toHaveCount(keys.length);
  const value = page.getByRole("region", { name: "Inspector" }).locator("pre");
  for (const [n, key] of keys.entries()) {
    await leaves
      .and(
        page.locator(`[aria-label^='${key.slice(0, 512).replaceAll("\\", "\\\\")}${key.length > 512 ? "…" : ""}, ']`),
      )
      .click();
    await expect(value).toHaveText(`value-${n}.`);
  }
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
});

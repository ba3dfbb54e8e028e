import { addConsole, audit, chooseInMore, expect, test } from "./harness.js";

// As tabs, the panes spare these tests a drawing of every key that is made.
test.use({ viewport: { width: 800, height: 720 } });

async function load(page, name) {
  await (await chooseInMore(page, "Data sets")).getByRole("button", { name }).click();
  const panel = page.getByRole("region", { name });
  await expect(panel.getByRole("status")).toContainText("Loaded", { timeout: 30_000 });
  return panel;
}

async function generate(page, type, key, size) {
  const dialog = await chooseInMore(page, "Data sets");
  await dialog.getByRole("combobox", { name: "Type" }).selectOption({ label: type });
  await dialog.getByRole("textbox", { name: /key/i }).fill(key);
  await dialog.getByRole("textbox", { name: "Size" }).fill(size);
  await dialog.getByRole("button", { name: "Generate" }).click();
  return dialog;
}

test("a set is fetched when it is wanted, and comes with commands to try", async ({ page, cli }) => {
  const fetched = () => page.evaluate(() => performance.getEntries().some(({ name }) => /datasets\.txt$/.test(name)));
  await cli.run("SELECT 2");
  expect(await fetched()).toBe(false);
  const panel = await load(page, "City locations");
  expect(await fetched()).toBe(true);
  await expect(panel).toContainText("Loaded 50 keys");
  expect(await cli.run("DBSIZE")).toBe("(integer) 50");
  await cli.run("SELECT 0");
  await panel.getByRole("button", { name: /Beijing to Shanghai/ }).click();
  await expect(cli.log).toContainText(/GEODIST cities:map Beijing Shanghai km\s*"106\d\./);
  await audit(page);
});

test("a set, the samples and a generated run are each one undo", async ({ page, cli }) => {
  await cli.run("SET mine 1");
  await load(page, "City locations");
  await (await chooseInMore(page, "Data sets")).getByRole("button", { name: "Sample data" }).click();
  await expect(cli.log).toContainText(/ZADD leaderboard.*\(integer\) 156/s);
  await generate(page, "Strings", "many", "300");
  await expect.poll(() => cli.run("DBSIZE")).toBe("(integer) 368");
  await cli.run("SET later 1");
  for (const keys of [368, 68, 51, 1]) {
    await page.getByRole("button", { name: "Undo", exact: true }).click();
    await expect.poll(() => cli.run("DBSIZE")).toBe(`(integer) ${keys}`);
  }
  await expect(page.getByRole("region", { name: "City locations" })).toHaveCount(0);
});

test("loading leaves existing keys alone, and names them", async ({ page, cli }) => {
  await cli.run("HSET shop:cart:2 mine 1", "SET shop:sales mine");
  const panel = await load(page, "A shop");
  await expect(panel).toContainText("exist already (2): shop:sales, shop:cart:2");
  await expect(cli.log).not.toContainText("(error)");
  expect(await cli.run("HKEYS shop:cart:2")).toBe('1) "mine"');
  expect(await cli.run("TTL shop:cart:2")).toBe("(integer) -1");
  expect(await cli.run("TTL shop:cart:6")).toMatch(/\) 604\d{3}$/);
  await expect(await load(page, "A shop")).toContainText("Loaded 0 keys");
  expect(await cli.run("LLEN shop:to-ship")).toBe("(integer) 4");
});

test("a download that fails is reported, and tried again", async ({ page, cli: _ }) => {
  await page.route("**/datasets.txt", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  const dialog = await chooseInMore(page, "Data sets");
  await expect(dialog.getByRole("alert")).toContainText("could not be downloaded");
  await page.unrouteAll();
  await expect(dialog.getByRole("button", { name: "A shop" })).toBeEnabled();
  await audit(page);
});

test("the generator makes the size asked for, and alters no key", async ({ page, cli }) => {
  await cli.run("RPUSH mine a", "SET s:2 mine");
  await generate(page, "List", "mine", "500");
  await expect(cli.log).toContainText("mine exists already");
  await generate(page, "Sorted set", "排行", "2,000");
  expect(await cli.run("ZCARD 排行")).toBe("(integer) 2000");
  await generate(page, "Strings", "s", "3");
  expect(await cli.run("GET s:2")).toBe('"mine"');
  expect(await cli.run("DBSIZE")).toBe("(integer) 5");
  expect(await cli.run("LLEN mine")).toBe("(integer) 1");

  const dialog = await generate(page, "Hash", "h", "lots");
  await expect(dialog.getByRole("alert")).toContainText("whole number");
});

test("a huge run leaves the page usable, and can be stopped", async ({ page, cli }) => {
  await generate(page, "HyperLogLog", "seen", "1,000,000,000");
  const other = await addConsole(page);
  await expect.poll(() => other.run("PFCOUNT seen")).toMatch(/\) \d{4,}$/);
  await cli.input.press("Control+c");
  expect(await cli.run("PING")).toBe("PONG");
});

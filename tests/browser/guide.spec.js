import { chooseInMore, consoleNumber, expect, test } from "./harness.js";

test("every command of the tour runs on a click, beside the visitor's keys", async ({ page, cli }) => {
  await cli.run("SET tour:greeting mine");
  await chooseInMore(page, "First steps");
  const tour = page.getByRole("region", { name: "First steps" });
  await expect(tour).toContainText("SET tour2:greeting hello");
  for (const leave of ["Next", "Next", "Next", "Next", "Finish"]) {
    for (const line of await tour.getByRole("button", { name: /^Run / }).all()) await line.click();
    await tour.getByRole("button", { name: leave }).click();
  }
  await expect(tour).toBeHidden();
  await expect(consoleNumber(page, 2).log).toContainText('3) "hello, everyone"');
  await expect(cli.log).toContainText('1) "chen" 2) "210" 3) "bo" 4) "195"');
  await expect(cli.log).not.toContainText("(error)");
  expect(await cli.run("GET tour:greeting")).toBe('"mine"');
  expect(await cli.run("DBSIZE")).toBe("(integer) 5");
});

test("a thing to try starts at once", async ({ page, cli }) => {
  await page.getByRole("button", { name: /A month of sign-ins/ }).click();
  await expect(cli.log).toContainText(/SETBIT tour:signin:\d{6} 0 1/);
  await expect(page.getByRole("figure", { name: /^Bitmap/ })).toBeVisible();
});

test("sample data has every type, a real skiplist and a month of sign-ins", async ({ page, cli }) => {
  await page.getByRole("button", { name: "Load sample data" }).click();
  await expect(page.getByRole("figure", { name: /^Skiplist/ })).toBeVisible();
  await expect(cli.log).not.toContainText("(error)");
  expect(await cli.run("OBJECT ENCODING leaderboard")).toBe('"skiplist"');
  for (const type of ["string", "list", "hash", "set", "zset", "stream"]) {
    expect(await cli.run(`SCAN 0 COUNT 1000 TYPE ${type}`)).not.toContain("empty");
  }
  const [month] = (await cli.run("KEYS signin:*")).match(/signin:ada:\d{6}/);
  expect(await cli.run(`BITCOUNT ${month}`)).toMatch(/\) 2\d$/);
  expect(await cli.run("TTL session:7f3a")).toMatch(/\) 1[78]\d\d$/);
});

test("sample data leaves existing keys, and an open transaction, alone", async ({ page, cli }) => {
  await cli.run("SET greeting mine", "ZADD leaderboard 1 me", "MULTI");
  await (await chooseInMore(page, "Data sets")).getByRole("button", { name: /^Sample data/ }).click();
  await expect(consoleNumber(page, 2).log).toContainText("leaderboard exists already");
  expect(await cli.run("GET greeting", "ZCARD leaderboard", "EXEC")).toBe('1) "mine"\n2) (integer) 1');
});

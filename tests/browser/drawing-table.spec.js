// The hash table of a key and of the keyspace, and the array.

import { figure, outline, sentence, walk } from "./figures.js";
import { audit, expect, test, visit } from "./harness.js";

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

test("a hash's table grows, and its rehash is stepped write by write", async ({ page, cli }) => {
  await cli.run("CONFIG SET hash-max-listpack-entries 0", "HSET user name ann age 31 city Oslo");
  const table = figure(page, "Hash table");
  await press(table, "Add 2 fields to make it grow");
  await expect(sentence(table)).toContainText("grows from 4 buckets to 8");

  await cli.run("HSET user job cook");
  await expect(sentence(table)).toContainText("moved old bucket 0");
  const steps = await walk(table);
  expect(steps[0]).toContain("“job” is hashed");
  expect(steps.at(-2)).toContain("“age” to bucket 0");
  await audit(page);

  await press(table, "Advance the rehash");
  await expect(sentence(table)).toContainText("The rehash is over");
  await expect(outline(table).filter({ hasText: /^bucket/ })).toHaveCount(8);
  expect(await cli.run("HLEN user")).toContain("6");
});

test("SCAN brings up the keyspace, and a command on a key leaves it", async ({ page, cli }) => {
  await cli.run("MSET a 1 b 2 c 3 d 4", "SCAN 0 COUNT 1");
  const keys = figure(page, "Hash table of keys");
  await expect(sentence(keys)).toContainText("The next call starts at cursor");
  await keys.getByRole("button", { name: /^Next call/ }).click();
  await expect(cli.log).toContainText(/SCAN [1-3] COUNT 1/);

  await cli.run("ARSET row 8200 x");
  const array = figure(page, "Array");
  await expect(sentence(array)).toContainText("Slice 2 was made");
  await array.getByRole("textbox", { name: "Index" }).fill("5");
  await press(array, "Find");
  await expect(sentence(array)).toContainText("Index 5 is empty");
  expect(await walk(array)).toContain("There is no slice 0: an empty stretch takes no memory.");
  await audit(page);

  await cli.run("SCAN 0");
  await press(keys, "Show the whole table");
  await keys.getByRole("textbox", { name: "Name" }).fill("e");
  await press(keys, "Add");
  await expect(sentence(keys)).toContainText("“e” was linked");
  await expect(page.getByRole("button", { name: "Keyspace" })).toHaveAttribute("aria-pressed", "true");
});

test("the inspector's tabs fit one line of a phone", async ({ page, site }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await visit(page, site);
  await page.getByRole("tab", { name: "Inspector" }).click();
  const boxes = await page
    .locator(".gk-views > button")
    .evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().toJSON()));
  expect(new Set(boxes.map((box) => box.top)).size).toBe(1);
  expect(boxes[0].width).toBeGreaterThanOrEqual(24);
  expect(boxes.at(-1).right).toBeLessThanOrEqual(360);
});

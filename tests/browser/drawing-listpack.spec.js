import { figure, outline, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a listpack steps through an insert, and converts both ways", async ({ page, cli }) => {
  await cli.run("RPUSH fruit apple fig", "LINSERT fruit BEFORE fig kiwi");
  const listpack = figure(page, "Listpack");
  await expect(sentence(listpack)).toContainText("LINSERT wrote 6 bytes");
  await expect(outline(listpack)).toContainText(["apple", "kiwi", "fig"]);
  expect((await walk(listpack)).join(" ")).toMatch(/apple is not fig.*shifts right by 6 bytes/);
  await audit(page);

  await listpack.getByRole("button", { name: "Make it a quicklist" }).click();
  const quicklist = figure(page, "Quicklist");
  await expect(sentence(quicklist)).toContainText("the listpack became a quicklist");
  await quicklist.getByRole("button", { name: "Make it a listpack" }).click();
  await expect(sentence(listpack)).toContainText("the quicklist became a listpack");
});

test("an intset widens from its last member", async ({ page, cli }) => {
  await cli.run("SADD ids 1 300", "SADD ids 70000");
  const intset = figure(page, "Intset");
  await expect(sentence(intset)).toContainText("from 2 bytes to 4");
  expect((await walk(intset)).join(" ")).toMatch(/300 is rewritten.* 1 is rewritten/);
});

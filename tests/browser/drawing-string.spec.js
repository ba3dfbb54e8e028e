import { figure, sentence, sprite, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a string turns raw and gains spare room as it is appended to", async ({ page, cli }) => {
  await cli.run("SET greeting hello");
  const string = figure(page, "String");
  await expect(sentence(string)).toContainText("embstr");
  const append = string.getByRole("button", { name: "APPEND", exact: true });
  await append.click();
  await expect(sprite(string, "sds")).toContainText("spare 6");
  expect(await walk(string)).toHaveLength(3);
  await append.click();
  await expect(sentence(string)).toContainText("wrote in place");
  await audit(page);
});

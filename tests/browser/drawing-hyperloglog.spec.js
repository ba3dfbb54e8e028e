import { figure, sentence, sprite, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a hash chooses a register, and a trial adds nothing", async ({ page, cli }) => {
  const log = figure(page, "HyperLogLog");
  await cli.run("PFADD visitors alice bob", "PFADD visitors carol");
  await expect(sentence(log)).toContainText("The estimate goes from 2 to 3.");
  const steps = await walk(log);
  expect(steps[1]).toContain("number 7,503");
  await expect(sprite(log, "hash")).toContainText("register 7,503");

  await log.getByRole("textbox", { name: "Element" }).fill("dave");
  await log.getByRole("button", { name: "Try without adding" }).click();
  await expect(sentence(log)).toContainText("The estimate would be 4. Nothing was added.");
  await log.getByRole("button", { name: "Count", exact: true }).click();
  await expect(sentence(log)).toContainText("PFCOUNT estimates 3");
  await audit(page);

  await cli.run("PFADD others carol erin", "PFMERGE everyone visitors others");
  await expect(sentence(log)).toContainText("It counts 4, where the separate counts add up to 5");
});

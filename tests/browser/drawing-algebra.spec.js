import { figure, sentence, sprite, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a Venn diagram lights the result, operand by operand", async ({ page, cli }) => {
  const venn = figure(page, "Set algebra");
  await cli.run("SADD ann jazz rock folk", "SADD bo rock pop", "SINTER ann bo");
  // The last key is an operand too, so it has the same picture until the inspector leaves it, which ends any walk.
  await expect(venn).toHaveAccessibleName("Set algebra of ann");
  await expect(sprite(venn, "result")).toContainText("{rock}");
  expect((await walk(venn))[0]).toContain("Start from the smallest set, B (bo)");

  await venn.getByRole("button", { name: "SDIFF" }).click();
  await expect(sprite(venn, "result")).toContainText("{jazz, folk}");
  await venn.getByRole("button", { name: "Rotate the operands" }).click();
  await expect(sprite(venn, "result")).toContainText("{pop}");
  await audit(page);

  await cli.run("SINTERSTORE nothing ann missing");
  await expect(sentence(venn)).toContainText("An empty set is not stored");
});

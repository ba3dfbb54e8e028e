import { figure, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a layer opens, and a false positive is found and confirmed", async ({ page, cli }) => {
  const bloom = figure(page, "Bloom");
  await cli.run("BF.RESERVE seen 0.05 4", "BF.MADD seen a b c d", "BF.ADD seen e");
  await expect(sentence(bloom)).toContainText("Layer 0 was full, so layer 1 opened");
  expect((await walk(bloom)).join(" ")).toMatch(/hashed twice.* is clear.* opened.* e is new/);

  await bloom.getByRole("button", { name: "Find a false positive" }).click();
  await expect(sentence(bloom)).toContainText(/is a real false positive.* Found 1 in/);
  await audit(page);
  await bloom.getByRole("button", { name: "Confirm with BF.EXISTS" }).click();
  await expect(page.getByRole("log")).toContainText(/BF\.EXISTS seen stranger-\S+?\s*\(integer\) 1/);

  await bloom.getByRole("textbox", { name: "Item" }).fill("e");
  await bloom.getByRole("button", { name: "Test", exact: true }).click();
  await expect(sentence(bloom)).toContainText("e was probably added");
});

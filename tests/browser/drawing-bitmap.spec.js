import { figure, outline, picture, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a bitmap flips a clicked bit, steps through a count, and shows a month as a calendar", async ({ page, cli }) => {
  await cli.run("SETBIT b 1 1", "SETBIT b 10 1");
  const bitmap = figure(page, "Bitmap");
  await expect(bitmap).toContainText("2 of 16 bits set");
  await picture(bitmap).getByRole("button", { name: "Bit 7 is 0" }).click();
  await expect(outline(bitmap).first()).toHaveText("Byte 0: 01000001, 0x41 'A'");
  await bitmap.getByRole("button", { name: "BITCOUNT", exact: true }).click();
  await expect(sentence(bitmap)).toContainText("from bit 0 to bit 15: 3.");
  expect((await walk(bitmap))[2]).toContain("Byte 1 adds 1, which makes 3.");
  await audit(page);

  await cli.run("SETBIT sign:1:202402 0 1");
  await picture(bitmap).getByRole("button", { name: "Day 2, bit 1" }).click();
  await expect(outline(bitmap)).toHaveText(["February 2024", "Signed in from day 1 to day 2"]);
});

test("in full screen, a control's error is shown in the figure", async ({ page, cli }) => {
  await cli.run("SETBIT b 1 1");
  const bitmap = figure(page, "Bitmap");
  await bitmap.getByRole("button", { name: "Full screen" }).click();
  await bitmap.getByRole("textbox", { name: "Offset" }).fill("99999999999");
  await bitmap.getByRole("button", { name: "SETBIT 1" }).click();
  await expect(bitmap.getByRole("alert")).toContainText("bit offset is not an integer or out of range");
  await bitmap.getByRole("button", { name: "BITCOUNT", exact: true }).click();
  await expect(bitmap.getByRole("alert")).toHaveCount(0);
});

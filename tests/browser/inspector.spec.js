import { audit, expect, test } from "./harness.js";

const inspector = (page) => page.getByRole("region", { name: "Inspector" });

test("a key's contents begin above its drawing, and are one press away", async ({ page, cli }) => {
  await page.setViewportSize({ width: 1280, height: 560 });
  const jump = inspector(page).getByRole("button", { name: "Jump to the contents" });
  for (const [line, start, sought] of [
    ["SET name 小明", "小明", inspector(page).getByRole("button", { name: /^Edit/ })],
    ["RPUSH queue a b c", "a, b, c", inspector(page).getByRole("cell", { name: "c", exact: true })],
  ]) {
    await cli.run(line);
    await expect(jump).toHaveAttribute("data-start", start);
    await jump.scrollIntoViewIfNeeded();
    await expect(sought).not.toBeInViewport();
    await jump.click();
    await expect(sought).toBeInViewport();
    await expect(inspector(page).locator(".gk-value")).toBeFocused();
  }
});

test("the drawing of a key that was just deleted is faded, and says so", async ({ page, cli }) => {
  const picture = inspector(page).locator(".gk-stage svg").first();
  await cli.run("SET stock 5");
  await expect(picture).toHaveCSS("opacity", "1");
  await cli.run("DEL stock");
  await expect(inspector(page).getByText("Removed", { exact: true })).toBeVisible();
  await expect(picture).toHaveCSS("opacity", "0.5");
  await audit(page);
  await cli.run("SET stock 6");
  await expect(picture).toHaveCSS("opacity", "1");
});

import { figure, outline } from "./figures.js";
import { addConsole, audit, consoleNumber, expect, test } from "./harness.js";

const tab = (page, name) => page.getByRole("tab", { name });
const button = (page, name) => page.getByRole("button", { name });

test("a hidden tab shows its state and its news, and keeps its draft and its place", async ({ page, cli }) => {
  await cli.run("INFO");
  await cli.input.fill("GET dra");
  const scroller = page.locator(".gk-scroller").first();
  await scroller.evaluate((element) => element.scrollTo(0, -300));
  const second = await addConsole(page);
  await button(page, "Show as tabs").click();
  await expect(page.getByRole("log")).toHaveCount(1);
  await second.run("SUBSCRIBE news");
  await tab(page, "Console 1").click();
  await expect(cli.input).toHaveValue("GET dra");
  expect(await scroller.evaluate((element) => element.scrollTop)).toBe(-300);
  await expect(tab(page, "Console 2")).toHaveAccessibleName("Console 2 subscribed");
  await cli.run("PUBLISH news hi");
  await expect(tab(page, "Console 2")).toHaveAccessibleName("Console 2 subscribed new output");
  await audit(page);
  await tab(page, "Console 1").press("ArrowRight");
  await expect(second.log).toContainText('"hi"');
  await expect(tab(page, "Console 2")).toHaveAccessibleName("Console 2 subscribed");
  await second.input.press("Alt+PageDown");
  await expect(cli.input).toBeFocused();
  await page.reload();
  await addConsole(page);
  await expect(button(page, "Show as tabs")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Show side by side").click();
  await expect(page.getByRole("log")).toHaveCount(2);
});

test("a new name reaches the drawings, and the connection stays", async ({ page, cli }) => {
  await (await addConsole(page)).run("SUBSCRIBE news");
  await button(page, "Rename Console 2").click();
  const field = page.getByRole("textbox", { name: "Console name" });
  await expect(field).toBeFocused();
  await field.fill("<b>听众</b>");
  await field.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await audit(page);
  await field.press("Enter");
  await expect(page.getByRole("region", { name: "<b>听众</b>" }).getByRole("textbox")).toBeFocused();
  await expect(outline(figure(page, "Pub/Sub"))).toContainText(["news is heard by <b>听众</b>"]);
  expect(await cli.run("PUBLISH news hi")).toBe("(integer) 1");
  await button(page, "Rename Console 1").click();
  await field.fill("no");
  await field.press("Escape");
  await button(page, "Rename <b>").click();
  await field.fill(" ");
  await cli.input.click();
  await expect(consoleNumber(page, 2).log).toContainText('"hi"');
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 700 }, colorScheme: "dark" });

  test("four consoles are tabs, and everything fits", async ({ page, cli }) => {
    await cli.run("MULTI");
    for (const number of [2, 3, 4]) await (await addConsole(page, number)).run(`SELECT ${number}`);
    await expect(page.getByRole("log")).toHaveCount(1);
    await expect(tab(page, "Console 1")).toHaveAccessibleName("Console 1 in a transaction");
    for (const control of await page.locator(".gk-desk").getByRole("button").all()) {
      await expect(control).toBeInViewport({ ratio: 0.99 });
    }
    await audit(page);
  });

  test("a click brings forward the console that it uses", async ({ page, cli }) => {
    await button(page, /A chat room/).click();
    await button(page, /SUBSCRIBE/)
      .first()
      .click();
    await expect(consoleNumber(page, 2).log).toContainText('"subscribe"');
    await button(page, /PUBLISH/)
      .first()
      .click();
    await expect(cli.log).toContainText("(integer) 1");
    await expect(tab(page, "Console 2")).toHaveAccessibleName(/new output/);
  });
});

import { figure, picture, sentence } from "./figures.js";
import { audit, expect, test, visit } from "./harness.js";

// East of UTC, where a local midnight is not UTC's.
test.use({ timezoneId: "Asia/Shanghai" });

const strip = (page) => page.getByRole("group", { name: "The clock is not real time" });
const row = (page, name) => page.getByRole("treeitem", { name: new RegExp(`^${name}\\b`) });
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

async function controls(page) {
  await press(page.getByRole("banner"), "Clock");
  return page.getByRole("dialog", { name: "Clock" });
}

async function goTo(panel, moment) {
  await panel.getByLabel("Date and time to go to").fill(moment);
  await press(panel, "Go");
}

async function pauseAt(page, moment) {
  const panel = await controls(page);
  await press(panel, "Pause");
  await goTo(panel, moment);
  await expect(strip(page)).toContainText(`${moment.replace("T", " ")}:00`);
  await page.keyboard.press("Escape");
}

test("a paused clock holds TTLs still, and each jump moves everything", async ({ page, cli }) => {
  await expect(strip(page)).toBeHidden();
  await pauseAt(page, "2090-03-14T20:00");
  const start = Date.parse("2090-03-14T20:00+08:00");
  await expect(strip(page)).toContainText(/Clock paused.*Tue 2090-03-14/);
  await cli.run("SET lock a EX 90", "1 SET stamp {now}");
  expect(await cli.run("GET stamp")).toBe(`"${start}"`);
  await cli.run("GET lock");
  // Real time goes by for the page alone, which must not count it.
  await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 20_000;
  });
  await row(page, "stamp").click();
  await expect(page.getByRole("heading", { name: "stamp", exact: true })).toBeVisible();
  await expect(row(page, "lock")).toContainText("1m 30s");

  await cli.send("BLPOP jobs 61");
  await press(strip(page), "+1 s");
  await expect(row(page, "lock")).toContainText("1m 29s");
  await press(strip(page), "+1 min");
  await expect(cli.log).toContainText(/BLPOP jobs 61\s*\(nil\)/);
  await press(strip(page), "Next midnight");
  await expect(strip(page)).toContainText("Wed 2090-03-15 00:00:00");
  await expect(row(page, "lock")).toBeHidden();
  await press(strip(page), "+1 day");
  expect(await cli.run("XADD log * a b")).toBe(`"${start + 28 * 3_600_000}-0"`);
  await audit(page);
});

test("the calendar's today and a rate limiter follow it", async ({ page, cli }) => {
  await pauseAt(page, "2090-03-14T20:00");
  await cli.run("SETBIT signin:209003 0 1");
  const today = picture(figure(page, "")).locator("[data-key]", { hasText: /today/i }).first();
  await expect(today).toContainText("14");
  await press(strip(page), "Next midnight");
  await expect(today).toContainText("15");

  await cli.run("CL.THROTTLE api 4 1 3600 5");
  const limiter = figure(page, "Rate limiter");
  await expect(sentence(limiter)).toContainText("room for 0 more");
  await press(strip(page), "+1 h");
  await expect(picture(limiter)).toContainText("empty in 14,400 s");
  await press(await controls(page), "1,440×");
  await expect(picture(limiter)).toContainText(/empty in 1[0-3],/);
});

test("a fast clock races on the page, shows in another tab, and can be left", async ({ page, cli, site }) => {
  await cli.run(`SET week a EX ${700 * 86_400}`, "SET hour a EX 3600");
  const other = await page.context().newPage();
  await visit(other, site);
  await page.bringToFront();
  const panel = await controls(page);
  await expect(panel.getByRole("menuitem", { name: "Back to real time" })).toBeDisabled();
  await press(panel, "10,080×");
  await expect(panel).toContainText("Each real minute is 7 days");
  await expect(row(page, "hour")).toBeHidden();
  // Nothing changes in the workspace from here on, so it is the page that counts.
  const left = await row(page, "week").innerText();
  await expect(row(page, "week")).not.toHaveText(left, { useInnerText: true });
  await expect(panel).toContainText("every TTL grows by");
  await audit(page);

  await other.bringToFront();
  await expect(strip(other)).toContainText("Clock at 10,080×");
  await (await controls(other)).getByRole("menuitem", { name: "Back to real time" }).click();
  await expect(strip(other)).toBeHidden();
  await page.bringToFront();
  await expect(strip(page)).toBeHidden();
  await expect(row(page, "week")).toContainText("699d 23h");
});

test("a date that it cannot show is refused, and a phone shows the clock after a reload", async ({ page, cli }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await pauseAt(page, "2090-03-14T20:00");
  const panel = await controls(page);
  await goTo(panel, "2300-01-01T00:00");
  await expect(panel.getByRole("alert")).toContainText("between the years 1970 and 2200");
  await goTo(panel, "");
  await expect(panel.getByRole("alert").first()).toContainText("Enter a whole date");
  await page.reload();
  await expect(cli.input).toBeVisible();
  await expect(strip(page).getByRole("timer")).toContainText("2090-03-14 20:00:00");
  await expect(strip(page).getByRole("timer")).toBeInViewport({ ratio: 1 });
  await audit(page);
});

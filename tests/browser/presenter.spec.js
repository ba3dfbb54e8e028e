import { fences } from "../node/examples.js";
import { audit, chooseInMore, consoleIn, consoleNumber, expect, test, workspaceButton } from "./harness.js";

const scriptStrip = (page) => page.getByRole("region", { name: "Script", exact: true });
const upcoming = (page) => scriptStrip(page).getByRole("status");
const named = (page, name) => consoleIn(page.getByRole("region", { name, exact: true }));

async function present(page, script, { place, walks = false } = {}) {
  const dialog = await chooseInMore(page, "Present");
  await dialog.getByRole("textbox", { name: "Script" }).fill(script);
  if (place) await dialog.getByRole("radio", { name: place }).check();
  await dialog.getByRole("checkbox", { name: /each step of a drawing/ }).setChecked(walks);
  await dialog.getByRole("button", { name: "Start" }).click();
  await expect(page.locator(".glasskey")).toHaveAttribute("data-presenting");
}

/** Presses keys, and waits until the script has got to `position` and is at rest there. */
async function press(page, position, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await expect(scriptStrip(page).and(page.locator('[aria-busy="false"]'))).toContainText(`${position}/`);
}

test("a script is stepped both ways in a copy, and the visitor's data stays", async ({ page, cli }) => {
  await cli.run("SET n 10");
  await present(page, "# Counting <b>\n> INCR n\n(integer) 1\n> INCR n\n# Reading\n> GET n");
  await expect(scriptStrip(page)).toContainText("Counting <b>");
  await expect(upcoming(page)).toHaveText("NextINCR n");
  await expect(cli.log).not.toContainText("INCR");
  await press(page, 3, "ArrowRight", "Space", "PageDown");
  await expect(scriptStrip(page)).toContainText("Reading");
  await expect(cli.log).toContainText("(integer) 12");

  await press(page, 1, "ArrowLeft", "PageUp");
  await expect(cli.log).toContainText("(integer) 11");
  await expect(cli.log).not.toContainText("(integer) 12");
  await press(page, 4, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  await expect(cli.log).toContainText('"12"');
  await expect(upcoming(page)).toContainText("The end");

  await page.keyboard.press("Escape");
  await expect(workspaceButton(page)).not.toContainText("Presentation");
  await expect(page.locator(".glasskey")).not.toHaveAttribute("data-presenting");
  expect(await cli.run("GET n")).toBe('"10"');
  await page.reload();
  await expect((await chooseInMore(page, "Present")).getByRole("textbox")).toHaveValue(/^# Counting/);
});

test("clients have consoles of their own, and a wait moves the clock at once", async ({ page, cli }) => {
  await cli.run("SET mine 1");
  const script = "ann> BLPOP q 0\nbob> SET lock b EX 3600\n@wait 3600001\nbob> EXISTS lock mine\nbob> RPUSH q hello";
  await present(page, script, { place: /empty/ });
  await expect(upcoming(page)).toContainText("ann> BLPOP q 0");
  await press(page, 5, ...Array(5).fill("PageDown"));
  await expect(named(page, "bob").log).toContainText(/EXISTS lock mine\s*\(integer\) 0/);
  await expect(named(page, "ann").log).toContainText('"hello"');
  await press(page, 4, "PageUp");
  await expect(named(page, "bob").log).toContainText(/EXISTS lock mine\s*\(integer\) 0/);
  await expect(named(page, "ann").log).not.toContainText('"hello"');
});

test("going back in a copy finds its paused clock where it was", async ({ page, cli }) => {
  await cli.run("SET lock a EX 3600");
  await present(page, "PTTL lock\n@wait 1000");
  await press(page, 1, "PageDown");
  await expect(cli.log.locator(".gk-reply")).toHaveText(/^\(integer\) 3\d{6}$/);
  const left = await cli.log.locator(".gk-reply").textContent();
  await press(page, 0, "PageUp");
  await expect(cli.log.locator(".gk-reply")).toHaveCount(0);
  await press(page, 1, "PageDown");
  await expect(cli.log.locator(".gk-reply")).toHaveText(left);
});

test("in the manual's script the lock is taken, refused, and taken once it has expired", async ({ page, cli: _ }) => {
  await present(page, fences("docs/teaching.md", "text")[0]);
  await press(page, 5, ...Array(5).fill("PageDown"));
  await expect(named(page, "ann").log.locator(".gk-reply")).toHaveText(["OK"]);
  await expect(named(page, "bob").log.locator(".gk-reply")).toHaveText(["(nil)", "OK"]);
  // Only the script's wait has moved the clock.
  expect(await named(page, "bob").run("PTTL lock")).toBe("(integer) 30000");
});

test("what is typed live keeps its keys, and is not dropped without a word", async ({ page, cli }) => {
  await present(page, "INCR n\nINCR n");
  await cli.input.fill("SET live");
  await press(page, 1, "ArrowLeft", "ArrowRight", "Space", "1", "PageDown");
  await expect(cli.input).toHaveValue("SET live 1");
  await cli.run("SET live 1");
  await press(page, 1, "PageUp");
  await expect(upcoming(page)).toContainText("drops the commands that you entered");
  await press(page, 0, "PageUp");
  expect(await cli.run("EXISTS live n")).toBe("(integer) 0");

  await cli.run("SET live 2");
  await page.getByRole("button", { name: "Stop presenting" }).click();
  await expect(page.getByRole("button", { name: "Keep it" })).toBeVisible();
  expect(await cli.run("GET live")).toBe('"2"');
});

test("in the visitor's own workspace no write runs twice", async ({ page, cli }) => {
  await present(page, "INCR n\nGET n", { place: /^In this workspace/ });
  await press(page, 1, "PageDown");
  await press(page, 1, "PageUp");
  await expect(upcoming(page)).toContainText("cannot be taken back");
  await press(page, 2, "PageDown");
  await page.keyboard.press("Escape");
  await expect(scriptStrip(page)).toBeHidden();
  expect(await cli.run("GET n")).toBe('"1"');
});

test("a mistake is reported with its line, in a script from a file too", async ({ page, cli: _ }) => {
  const dialog = await chooseInMore(page, "Present");
  const open = (text) =>
    dialog.locator("[type=file]").setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(text) });
  await open([0xff, 0]);
  await expect(dialog.getByRole("alert")).toContainText("a.txt is not a text file");
  await open('\r\n# 标题\r\nSET a "1\r\n');
  await expect(dialog.getByRole("textbox")).toHaveValue(/标题/);
  await dialog.getByRole("button", { name: "Start" }).click();
  await expect(dialog.getByRole("alert")).toHaveText("Line 3: a quote is never closed.");
  await audit(page);
});

test("the clicker goes through a drawing's steps first, in large type of high contrast", async ({ page, cli }) => {
  await cli.run("200 ZADD board {i} p{i}");
  await present(page, "# A search\nZRANK board p150\nPING", { walks: true });
  await press(page, 1, "PageDown");
  const figure = page.getByRole("figure", { name: /^Skiplist/ });
  const slider = figure.getByRole("slider", { name: "Step" });
  await expect(slider).toHaveValue("1");
  const steps = Number(await slider.getAttribute("max"));
  expect(steps).toBeGreaterThan(2);
  await press(page, 1, "PageDown", "PageDown", "PageUp");
  await expect(slider).toHaveValue("2");

  await expect(page.getByRole("region", { name: "Key browser" })).toBeHidden();
  await expect(figure.locator(".gk-sentence")).toBeInViewport({ ratio: 1 });
  const [drawing, log] = [await figure.boundingBox(), await cli.log.boundingBox()];
  expect(drawing.width).toBeGreaterThan(log.width);
  expect(await cli.log.evaluate((log) => Number.parseFloat(getComputedStyle(log).fontSize))).toBeGreaterThan(20);
  for (const theme of ["dark", "light"]) {
    await page.getByRole("button", { name: `Switch to the ${theme} theme` }).click();
    await audit(page);
    const faint = await page.evaluate(() => axe.run({ runOnly: ["color-contrast-enhanced"], preload: false }));
    expect(faint.violations.flatMap(({ nodes }) => nodes.map((node) => node.html))).toEqual([]);
  }

  await press(page, 1, ...Array(steps - 2).fill("PageDown"));
  await expect(slider).toHaveValue(String(steps));
  await press(page, 2, "PageDown");
  await expect(consoleNumber(page, 1).log).toContainText("PONG");
});

test("with no script it is just the large view of this workspace", async ({ page, cli }) => {
  await cli.run("SET a 1");
  await present(page, "");
  await expect(cli.input).toBeFocused();
  await expect(scriptStrip(page)).toBeHidden();
  await expect(cli.log).toContainText("SET a 1");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Key browser" })).toBeVisible();
});

test("bare and named commands mix, and one is held back while its console is blocked", async ({ page, cli: _ }) => {
  await present(page, "老师> SET stock 5\nGET stock\nBLPOP q 0\nLLEN q");
  const first = consoleNumber(page, 1);
  await press(page, 3, "PageDown", "PageDown", "PageDown");
  await expect(first.log).toContainText('"5"');
  await press(page, 3, "PageDown");
  await expect(upcoming(page)).toContainText("is blocked");
  await named(page, "老师").run("RPUSH q a");
  await expect(first.log).toContainText('"a"');
  await press(page, 4, "PageDown");
  await expect(first.log).toContainText("(integer) 0");
});

test("Escape empties the prompt before it leaves", async ({ page, cli }) => {
  await present(page, "PING");
  await cli.input.fill("half typed");
  await page.keyboard.press("Escape");
  await expect(cli.input).toHaveValue("");
  await expect(page.locator(".glasskey")).toHaveAttribute("data-presenting");
  await page.keyboard.press("Escape");
  await expect(page.locator(".glasskey")).not.toHaveAttribute("data-presenting");
});

// The frame that every drawing shares, tried on the hash table and the rate limiter.

import { readFileSync } from "node:fs";
import { figure, outline, picture, scrubber, sentence, tip, walk } from "./figures.js";
import { audit, consoleIn, expect, test, visit } from "./harness.js";

const MARKUP = "<b>&臺";
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const scene = (table) => picture(table).locator("svg");
const width = async (table) => (await scene(table).boundingBox()).width;
const scrolled = (table) => picture(table).evaluate((box) => box.scrollLeft);

/** A small hash table, whose last command has several steps. */
async function draw(page, cli) {
  await cli.run("CONFIG SET set-max-listpack-entries 0", "SADD s a b c d e", `SADD s ${MARKUP}`);
  const table = figure(page, "Hash table of s");
  await expect(sentence(table)).toContainText(MARKUP);
  return table;
}

test("a story opens at its end, steps without moving anything, and plays from its start", async ({ page, cli }) => {
  await page.setViewportSize({ width: 1360, height: 780 });
  await page.clock.install();
  const table = await draw(page, cli);
  await expect(sentence(table)).toBeInViewport({ ratio: 1 });
  await expect(picture(table)).toBeInViewport({ ratio: 1 });
  const [last, place] = [await sentence(table).innerText(), await table.boundingBox()];
  const told = await walk(table, async () => expect(await table.boundingBox()).toEqual(place));
  expect([new Set(told).size > 2, told.at(-1)]).toEqual([true, last]);
  await button(table, "Previous step").click();
  await expect(sentence(table)).toHaveText(told.at(-2));
  await picture(table).press(".");
  await expect(sentence(table)).toHaveText(last);

  await button(table, "Speed: 1×").click();
  await expect(button(table, "Speed: 2×")).toBeVisible();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(table, "Play").click();
  await expect(sentence(table)).toHaveText(told[0]);
  await button(table, "Pause").click();
  await page.clock.fastForward(20_000);
  await expect(sentence(table)).toHaveText(told[0]);
  await button(table, "Play").click();
  for (const next of told.slice(1)) {
    await expect(button(table, "Pause")).toBeVisible();
    await page.clock.fastForward(6000);
    await expect(sentence(table)).toHaveText(next);
  }
  await expect(button(table, "Play")).toBeVisible();
});

test("only the visitor's own command takes away a story that is paused or held", async ({ page, cli, site }) => {
  const table = await draw(page, cli);
  const other = await visit(await page.context().newPage(), site);
  await scrubber(table).press("Home");
  await other.run("SADD s theirs");
  await expect(button(table, "Show the latest")).toBeVisible();
  await expect(sentence(table)).toContainText(MARKUP);
  await cli.run("SADD s mine");
  await expect(sentence(table)).toContainText("mine");

  await button(table, "Hold still").click();
  await other.run("SADD s later");
  await expect(button(table, "Show the latest")).toBeVisible();
  await expect(sentence(table)).toContainText("mine");
  await button(table, "Show the latest").click();
  await expect(sentence(table)).toContainText("later");
  await other.run("TTL s");
  await expect(sentence(table)).toHaveText(/^Tab \d+ · Console 1 ran TTL s → \(integer\) -1$/);
  await cli.run("DEL s");
  await expect(sentence(table)).toContainText("DEL removed the key");
});

test("parts give their detail to the pointer and the keyboard, and the text says it all", async ({ page, cli }) => {
  const table = await draw(page, cli);
  const entry = picture(table).getByRole("button", { name: /^c · hash/ });
  const changes = await scene(table).evaluateHandle(({ firstChild }) => {
    const changes = [];
    const watched = { subtree: true, attributes: true, childList: true };
    new MutationObserver((records) => changes.push(...records)).observe(firstChild, watched);
    return changes;
  });
  await entry.hover();
  await expect(tip(table)).toContainText("c · hash");
  await sentence(table).hover();
  await expect(tip(table)).toBeEmpty();
  expect(await changes.evaluate(({ length }) => length)).toBe(0);

  await expect(async () => {
    await page.keyboard.press("ArrowRight");
    if ((await tip(table).innerText()) === "") await picture(table).focus();
    await expect(entry).toBeFocused({ timeout: 1 });
  }).toPass({ intervals: [0] });
  await page.keyboard.press("Enter");
  await expect(sentence(table)).toContainText("“c”");
  await expect(cli.log).not.toContainText("SISMEMBER");
  await page.keyboard.press("Tab");
  await expect(button(table, "Play")).toBeFocused();

  await expect(outline(table).filter({ hasText: MARKUP })).not.toHaveCount(0);
  const before = (await table.boundingBox()).height;
  await button(table, "In words").click();
  await expect.poll(async () => (await table.boundingBox()).height).toBeGreaterThan(before);
  await audit(page);
});

test("a picture zooms and is dragged, and a plain wheel scrolls the page", async ({ page, cli }) => {
  await page.setViewportSize({ width: 1360, height: 600 });
  const table = await draw(page, cli);
  const fitted = await width(table);
  await picture(table).hover();
  await page.keyboard.down("Control");
  for (let turn = 0; turn < 3; turn++) await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(() => width(table)).toBeGreaterThan(1.9 * fitted);
  const [from, box] = [await scrolled(table), await picture(table).boundingBox()];
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 - 60, box.y + box.height / 2, { steps: 3 });
  await page.mouse.up();
  expect(Math.abs((await scrolled(table)) - from - 60)).toBeLessThan(3);
  await button(table, "Fit").click();
  await expect.poll(() => width(table)).toBe(fitted);
  await picture(table).press("+");
  await expect.poll(() => width(table)).toBeGreaterThan(fitted);
  await button(table, "Zoom out").click();
  await expect.poll(() => width(table)).toBe(fitted);
  await picture(table).hover();
  await page.mouse.wheel(0, 100);
  await expect.poll(async () => (await picture(table).boundingBox()).y).toBeLessThan(box.y);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a tap gives detail and a pinch zooms", async ({ page, cli }) => {
    const table = await draw(page, cli);
    await picture(table).getByRole("button").first().tap();
    await expect(tip(table)).toContainText("hash");
    const [fitted, box] = [await width(table), await picture(table).boundingBox()];
    const screen = await page.context().newCDPSession(page);
    // One move, which is all that a busy page may be told of.
    for (const apart of [20, 50]) {
      const touchPoints = [-1, 1].map((side, id) => ({ id, x: box.x + 200 + side * apart, y: box.y + 100 }));
      await screen.send("Input.dispatchTouchEvent", { type: apart === 20 ? "touchStart" : "touchMove", touchPoints });
    }
    await expect.poll(() => width(table)).toBeCloseTo(2.5 * fitted, -1);
  });
});

test("a form acts on Enter, but not an input method's, and the pager goes to a typed place", async ({ page, cli }) => {
  const table = await draw(page, cli);
  const field = table.getByRole("textbox", { name: "Name" });
  await field.fill("北,京+");
  await field.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await button(table, "Speed: 1×").click();
  await expect(sentence(table)).toContainText(MARKUP);
  await field.press("Enter");
  await expect(sentence(table)).toContainText("北,京+");
  await button(table, "Add").click();
  await expect(cli.log).toContainText("SADD s 北,京+");
  await expect(field).toHaveValue("北,京+");

  await cli.run(`SADD big ${Array.from({ length: 500 }, (_, n) => `m${n}`).join(" ")}`);
  const big = figure(page, "Hash table of big");
  await big.getByRole("textbox", { name: "Jump to" }).fill("100");
  await page.keyboard.press("Enter");
  await expect(big.getByRole("slider", { name: "Position" })).toHaveAttribute("aria-valuetext", /^100–/);
});

for (const hasApi of [true, false]) {
  test(`full screen enlarges a picture in a shadow root, ${hasApi ? "with" : "without"} the API`, async ({
    page,
    cli: _,
    site,
  }) => {
    await page.evaluate(
      async ([site, hasApi]) => {
        if (!hasApi) delete Element.prototype.requestFullscreen;
        const host = Object.assign(document.createElement("div"), { id: "host" });
        Object.assign(host.style, { height: "700px", translate: "1px" });
        document.body.replaceChildren(host);
        await (await import(`${site}mount.js`)).mount(host.attachShadow({ mode: "open" }));
      },
      [site, hasApi],
    );
    const table = await draw(page, consoleIn(page.locator("#host")));
    const laidOut = () => scene(table).evaluate((svg) => svg.viewBox.baseVal.width);
    const inline = await laidOut();
    await button(table, "Full screen").click();
    await expect.poll(() => table.boundingBox()).toEqual({ x: 0, y: 0, ...page.viewportSize() });
    await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(hasApi);
    await expect.poll(laidOut).toBeGreaterThan(inline);
    await expect.poll(async () => (await width(table)) / (await laidOut())).toBeGreaterThan(1.2);
    await page.keyboard.press("PageUp");
    await expect(sentence(table)).not.toContainText("linked");
    await table.getByRole("button").last().press("Tab");
    await expect(button(table, "Hold still")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(table, "Full screen")).toBeFocused();
    await expect.poll(laidOut).toBe(inline);
  });
}

test("a picture is saved as an SVG that stands alone, and as a PNG twice its size", async ({ page, cli }) => {
  const table = await draw(page, cli);
  const save = async (format) => {
    await button(table, "Save picture").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: `Save as ${format}` }).click();
    expect((await download).suggestedFilename()).toBe(`Hash-table-of-s.${format.toLowerCase()}`);
    return readFileSync(await (await download).path());
  };
  const [svg, png] = [String(await save("SVG")), await save("PNG")];
  expect(svg).not.toMatch(/class=|style|var\(|color\(|<b>/);
  const [words, size, inks] = await page.evaluate(
    async ([svg, png]) => {
      const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, image.height).data.buffer);
      return [root.textContent, [root.width, root.height].map((side) => side.baseVal.value), new Set(pixels).size];
    },
    [svg, png.toString("base64")],
  );
  for (const part of ["Hash table of s", await sentence(table).innerText(), "this command"]) {
    expect(words).toContain(part);
  }
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(size.map((side) => 2 * side));
  expect(inks).toBeGreaterThan(100);
});

test("a live picture moves until it is held, and another lens shows the same key", async ({ page, cli }) => {
  await cli.run("CL.THROTTLE user 15 30 60 15");
  const limiter = figure(page, "Rate limiter of user");
  const drawn = () => scene(limiter).innerHTML();
  await expect.poll(drawn).not.toBe(await drawn());
  await button(limiter, "Hold still").click();
  await expect(button(limiter, "Hold still")).toHaveAttribute("aria-pressed", "true");
  const held = await drawn();
  await expect(page.locator(".gk-facts")).not.toHaveText(await page.locator(".gk-facts").textContent());
  expect(await drawn()).toBe(held);

  await button(limiter, "Structure").click();
  await expect(figure(page, "String of user")).toBeVisible();
  await button(page, "Pub/Sub").click();
  await cli.run("CL.THROTTLE user 15 30 60 1");
  await expect(limiter).toBeVisible();
});

test("a grid's cells are pointed at one by one", async ({ page, cli }) => {
  await cli.run(`SADD big ${Array.from({ length: 500 }, (_, n) => `m${n}`).join(" ")}`);
  const table = figure(page, "Hash table of big");
  await expect(async () => {
    await picture(table).press("ArrowRight");
    await expect(tip(table)).toContainText("Go to buckets 0–", { timeout: 1 });
  }).toPass({ intervals: [0] });
  for (let cell = 0; cell < 12; cell++) await page.keyboard.press("ArrowRight");
  const [hint, first] = (await tip(table).innerText()).match(/^Go to buckets ([1-9]\d*)–\d+$/);
  const { x, y, width, height } = await table.locator(".gk-ring").boundingBox();
  await page.keyboard.press("Escape");
  await expect(tip(table)).toBeEmpty();
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(tip(table)).toHaveText(hint);
  await expect(table.getByRole("slider", { name: "Position" })).toHaveAttribute(
    "aria-valuetext",
    new RegExp(`^${first}–`),
  );
});

test("a form says what is wrong, and sprites slide unless less motion is wanted", async ({ page, cli }) => {
  await cli.run("CONFIG SET zset-max-listpack-entries 0", "ZADD board 1 ann 2 bo 9 cy");
  const skiplist = figure(page, "Skiplist of board");
  await expect(picture(skiplist)).toContainText("cy");
  const slid = await skiplist.evaluateHandle((frame) => {
    const slid = new Set();
    frame.addEventListener("transitionrun", ({ propertyName }) => slid.add(propertyName));
    return slid;
  });
  const move = async (score) => {
    await skiplist.getByRole("textbox", { name: "Member" }).fill("ann");
    await skiplist.getByRole("textbox", { name: "Score" }).fill(score);
    await button(skiplist, "Add or move").click();
  };
  await move("high");
  await expect(skiplist.getByRole("alert")).toBeVisible();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await move("3.25");
  await expect(picture(skiplist)).toContainText("3.25");
  await expect(skiplist.getByRole("alert")).toHaveCount(0);
  expect(await slid.evaluate((slid) => slid.has("transform"))).toBe(false);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await move("10");
  await expect.poll(() => slid.evaluate((slid) => slid.has("transform"))).toBe(true);
});

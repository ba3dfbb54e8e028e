import { readdirSync, readFileSync } from "node:fs";
import { fences } from "../node/examples.js";
import { figure, sentence } from "./figures.js";
import { audit, chooseInMore, consoleIn, consoleNumber, expect, test, visit } from "./harness.js";
import { listen, serveSite } from "./server.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const COURSE = new URL("../../lessons/", import.meta.url);
const FILES = readdirSync(COURSE);

function lessonIn(page) {
  const pane = page.getByRole("region", { name: /^(Lesson|本课)$/ });
  const idle = () => expect(pane).toHaveAttribute("aria-busy", "false", { timeout: 30_000 });
  return {
    pane,
    idle,
    title: pane.getByRole("heading", { level: 2 }),
    heading: pane.getByRole("heading", { level: 3 }),
    async press(name) {
      await pane.getByRole("button", { name, exact: typeof name === "string" }).click();
      await idle();
    },
  };
}

async function open(page, url) {
  await page.goto(url);
  const lesson = lessonIn(page);
  await lesson.idle();
  return { ...lesson, cli: consoleNumber(page, 1) };
}

async function openFile(page, buffer) {
  await page.getByRole("button", { name: "Lessons", exact: true }).first().click();
  const file = { name: "lesson.md", mimeType: "text/markdown", buffer: Buffer.from(buffer) };
  await page.getByRole("group", { name: "Your own lesson" }).locator("[type=file]").setInputFiles(file);
}

for (const part of [0, 1, 2, 3]) {
  test(`every lesson can be walked to its end: part ${part + 1}`, async ({ page, site }) => {
    test.slow();
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (const [at, file] of [...FILES.entries()].filter(([at]) => at % 4 === part)) {
      const [name, source] = [file.slice(3, -3), readFileSync(new URL(file, COURSE), "utf8")];
      await page.goto(`${site}#lesson=${name}`);
      const lesson = lessonIn(page);
      await expect(lesson.title).toHaveText(new RegExp(`^${at + 1}\\. `));
      const pages = await lesson.pane.getByRole("navigation").getByRole("button").count();
      for (let number = 1; number <= pages; number++) {
        await expect(lesson.pane.locator("[aria-current]")).toHaveAttribute("title", new RegExp(`^Page ${number} `));
        await lesson.idle();
        // The last command brings all the others with it.
        for (const last of (await lesson.pane.locator(".gk-commands > :not(.gk-button)").all()).slice(-1)) {
          await last.click();
          await expect(last).toHaveClass("gk-done");
          await lesson.idle();
        }
        for (const error of await page.locator(".gk-log .gk-out-error").allTextContents()) {
          expect(source.includes(error.slice(0, 16)), `${name} does not expect ${error}`).toBe(true);
        }
        if (await lesson.pane.getByRole("region", { name: "Exercise" }).count()) {
          await lesson.press("Check");
          await expect(lesson.pane, name).toContainText("Not yet.");
          await lesson.press("Solution");
          await lesson.press("Run the solution");
          await lesson.press("Check");
          await expect(lesson.pane, name).toContainText("That is right.");
        }
        if (number < pages) await lesson.press("Next");
      }
    }
    await page.getByRole("banner").getByRole("button", { name: "Lessons" }).last().click();
    const done = Math.ceil((FILES.length - part) / 4);
    await expect(page.getByRole("dialog")).toContainText(`Done: ${done} of ${FILES.length}.`);
  });
}

test("TUTORIAL, NEXT and PREV lead through a lesson, apart from the visitor's data", async ({ page, cli }) => {
  await cli.run("SET banner mine");
  await cli.send("tutorial");
  const lesson = lessonIn(page);
  await expect(lesson.title).toHaveText("1. First steps");
  expect(await cli.run("GET banner")).toBe("(nil)");
  await audit(page);

  await lesson.press("An error");
  await expect(lesson.pane).not.toContainText("ordinary answer");
  await lesson.press("Run GET Banner");
  await expect(lesson.pane).toContainText("Not quite.(nil) means");
  await expect(cli.log).toContainText('"Free delivery today"');

  await cli.send("NEXT");
  await expect(lesson.heading).toHaveText("Changing and removing");
  await cli.run('set Banner "Sale ends tonight"');
  await expect(lesson.pane.locator(".gk-due")).toHaveText(/^SET banner/);
  await cli.run('set banner "Sale ends tonight"');
  await expect(lesson.pane.locator(".gk-due")).toHaveText("GET banner");
  await cli.send("prev");
  await cli.send("prev");
  await expect(cli.log).toContainText("first page");
  await cli.send("TUTORIAL 3");
  await expect(lesson.title).toHaveText(/^3\. /);

  await lesson.press("Restart the lesson on an empty server");
  await page.getByRole("button", { name: "Close the lesson" }).click();
  await expect(lesson.pane).toBeHidden();
  expect([await cli.run("GET banner"), new URL(page.url()).hash]).toEqual(['"mine"', ""]);
});

test("a later page finds the data of the commands that were skipped, also after a reload", async ({ page, site }) => {
  const { cli, ...lesson } = await open(page, `${site}#lesson=first-steps`);
  await expect(page.getByRole("button", { name: "Undo" })).toHaveCount(0);
  await lesson.press("Next");
  expect(await cli.run("GET banner")).toBe('"Free delivery today"');
  await page.reload();
  await expect(lesson.heading).toHaveText("Changing and removing");
  await lesson.idle();
  expect(await cli.run("GET banner")).toBe('"Free delivery today"');
});

test("an exercise takes any right answer, and progress is kept, exported and imported", async ({
  page,
  site,
  browser,
}) => {
  const { cli, ...lesson } = await open(page, `${site}#lesson=first-steps`);
  await lesson.press(/Your turn/);
  await cli.run('SET info:hours "9 to 5"');
  await lesson.press("Check");
  await expect(lesson.pane.getByRole("listitem").filter({ hasText: "Not done" })).toHaveText(/misspelt key/);
  await lesson.press("Hint");
  await expect(lesson.pane).toContainText("KEYS info:*");
  await audit(page);
  await page.reload();
  await expect(lesson.heading).toHaveText("Your turn");
  await lesson.idle();
  await cli.run("RENAME info:huors info:hours");
  await lesson.press("Check");
  await expect(lesson.pane).toContainText("That is right.");

  await page.getByRole("banner").getByRole("button", { name: "Lessons", exact: true }).click();
  await expect(page.getByRole("link", { name: /First steps/ })).toContainText("done");
  await audit(page);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export progress" }).click();
  const exported = await (await download).path();

  const fresh = await browser.newPage({ serviceWorkers: "block" });
  await visit(fresh, site);
  await fresh.getByRole("button", { name: "Lessons" }).click();
  const field = fresh.getByRole("dialog").locator("[type=file]").last();
  await field.setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await expect(fresh.getByRole("alert")).toContainText("not a file of progress");
  const long = `glasskey progress 1\n${"0 - done first-steps\n".repeat(50_000)}`;
  await field.setInputFiles({ name: "long.txt", mimeType: "text/plain", buffer: Buffer.from(long) });
  await expect(fresh.getByRole("alert")).toContainText("1 MB at most");
  await fresh.evaluate(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = () => {
      Storage.prototype.setItem = setItem;
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await field.setInputFiles(exported);
  await expect(fresh.getByRole("alert")).toContainText("could not be saved");
  await field.setInputFiles(exported);
  await expect(fresh.getByRole("dialog")).toContainText(`Done: 1 of ${FILES.length}.`);
  await fresh.close();
});

test("a teacher's file runs nothing and loads nothing, and its link opens elsewhere", async ({
  page,
  cli,
  browser,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await cli.run("PING");
  await openFile(page, fixture("lesson.md"));
  const lesson = lessonIn(page);
  await expect(lesson.title).toHaveText("A race");
  await expect(lesson.pane).toContainText('<img src="x.png" onerror="alert(1)"> a picture a script');
  await expect(lesson.pane.locator("img, script, a[href^=javascript]")).toHaveCount(0);
  expect(requests.filter((url) => url.includes("x.png"))).toEqual([]);

  await lesson.press("Run all");
  const [ann, bob] = ["ann", "bob"].map((name) => consoleIn(page.getByRole("region", { name, exact: true })));
  await expect(bob.log).toContainText(/\(nil\).*OK/s);
  await expect(ann.log).toBeVisible();
  await lesson.pane.getByRole("link", { name: "the clients" }).click();
  await expect(page.getByRole("figure", { name: /^Clients/ })).toBeVisible();
  await lesson.pane.getByRole("link", { name: "a lab" }).click();
  await expect(page.getByRole("figure", { name: "Pipelining" })).toBeVisible();
  await page.goBack();
  await expect(lesson.pane.locator(".gk-commands > .gk-done")).toHaveCount(4);

  await page.getByRole("button", { name: "Share" }).click();
  const link = await page.getByRole("dialog").getByRole("textbox", { name: "Link" }).inputValue();
  const fresh = await browser.newPage({ serviceWorkers: "block", locale: "zh-CN" });
  await expect((await open(fresh, `${link}.`)).title).toHaveText("竞争");
  await fresh.close();
});

test("the manual's lesson can be answered, tried and passed", async ({ page, cli }) => {
  const [source, translated] = fences("docs/teaching.md", "markdown");
  await openFile(page, `${source}\n\n${translated}`);
  const lesson = lessonIn(page);
  await expect(lesson.title).toHaveText("Counting");
  await lesson.press("1");
  await lesson.press(/INCR visits/);
  await expect(lesson.pane).toContainText("A missing key counts as 0.");
  await lesson.press("Next");
  await lesson.press("Check");
  await expect(lesson.pane).toContainText("score should be 10.");
  await lesson.pane.getByText("What the check saw").click();
  await expect(lesson.pane.locator("details pre")).toHaveText('> GET score\n"3"\n# It expects:\n"10"');
  await cli.run("INCRBY score 7");
  await expect(sentence(figure(page, "String"))).toContainText("INCRBY");
  await lesson.press("Check");
  await expect(lesson.pane).toContainText("That is right.");
  await cli.run("PING");
  await expect(sentence(figure(page, "String"))).toContainText("INCRBY");
  await lesson.press("Next");
  await page.getByRole("button", { name: "中文" }).click();
  await expect(lesson.pane).toContainText(/一页.*用中文。/s);
});

test("a clicker runs a lesson's commands and turns its pages", async ({ page, site }) => {
  const { cli, ...lesson } = await open(page, `${site}#lesson=first-steps`);
  await chooseInMore(page, "Present");
  await expect(page.locator("[data-presenting]")).toBeAttached();
  for (const reply of ["OK", '"Free delivery today"', "(nil)"]) {
    await page.keyboard.press("Shift+PageDown");
    await expect(cli.log.locator(".gk-reply").last()).toHaveText(reply);
  }
  await expect(lesson.pane.getByText("ordinary answer")).toBeAttached();
  await page.keyboard.press("Shift+PageDown");
  await expect(lesson.heading).toHaveText("Changing and removing");
});

test("a link of the first format opens, and each kind of mistake is explained", async ({ page, site }) => {
  const link = fixture("lesson-link-1.txt").toString().trim();
  await expect((await open(page, site + link)).title).toHaveText("A race");
  await openFile(page, '# Title\r\n\r\n```redis\r\n> GET "a\r\n```\r\n\r\n```question\r\nWhy?\r\n```');
  await expect(page.getByRole("alert")).toHaveText([/^Line 4: A quote/, /^Line 7: A question needs/]);
  await page.keyboard.press("Escape");
  await expect(lessonIn(page).title).toHaveText("A race");
  await openFile(page, Buffer.alloc(3 << 20, "a"));
  await expect(page.getByRole("alert")).toContainText("256 kB");
  for (const [fragment, reason] of [
    [link.slice(0, -9), "cut short"],
    [link.replace("=1.", "=2."), "newer Glasskey"],
    ["#lesson=mystery", "no lesson called “mystery”"],
  ]) {
    await page.goto(site + fragment);
    await expect(page.getByRole("alert")).toContainText(reason);
  }
});

test("a lesson opens from another site's address", async ({ page, errors }) => {
  const host = await listen(({ url }, response) => {
    response.writeHead(url === "/a.md" ? 200 : 404, { "Access-Control-Allow-Origin": "*" }).end(fixture("lesson.md"));
  });
  const site = await serveSite(undefined, "");
  await visit(page, site.url);
  await page.getByRole("button", { name: "Lessons" }).click();
  await page.getByRole("textbox", { name: /address/ }).fill(` ${host.origin}/a.md `);
  await page.keyboard.press("Enter");
  await expect(lessonIn(page).title).toHaveText("A race");
  await page.goto(`${site.url}#lesson=${host.origin}/b.md`);
  await expect(page.getByRole("alert")).toContainText("HTTP 404");
  errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("404")));
  host.close();
  site.close();
});

test("on a phone in Chinese, a click and its reply are seen together", async ({ page, site }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const { cli, ...lesson } = await open(page, `${site}#lesson=1`);
  await page.getByRole("button", { name: "中文" }).click();
  await expect(page.getByRole("button", { name: "English" })).toBeVisible();
  await lesson.press("运行 GET banner");
  await expect(cli.log.getByText('"Free delivery today"', { exact: true })).toBeInViewport();
  for (const box of [page.getByRole("banner"), lesson.pane]) {
    expect(await box.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  }
  await audit(page);
});

test("on a phone, what a button reveals comes into view, and a link leads to the drawing", async ({ page, site }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  const lesson = await open(page, `${site}#lesson=inside-the-skiplist`);
  const pages = lesson.pane.getByRole("navigation").getByRole("button");
  await lesson.press(/^Run ZRANK/);
  await lesson.pane.getByRole("link", { name: "the drawing" }).click();
  await expect(sentence(figure(page, "Skiplist"))).toBeVisible();
  await expect(figure(page, "Skiplist").getByRole("button", { name: "Play" })).toBeEnabled();

  await page.goto(`${site}#lesson=1`);
  await expect(lesson.title).toHaveText(/^1\./);
  await pages.nth(5).click();
  for (const [button, part] of [
    ["Check", ".gk-verdict > b"],
    ["Hint", ".gk-nudge"],
    ["Solution", ".gk-solution > pre"],
  ]) {
    await lesson.press(button);
    await expect(lesson.pane.locator(part)).toBeInViewport({ ratio: 0.9 });
  }
});

test("on a phone on its side, a lesson leaves room for the replies of two consoles", async ({ page, site }) => {
  await page.setViewportSize({ width: 667, height: 375 });
  const lesson = await open(page, `${site}#lesson=12`);
  await lesson.press(/PUBLISH room:tea hello/);
  await expect(page.getByRole("log").getByText("(integer) 1", { exact: true }).last()).toBeInViewport();
});

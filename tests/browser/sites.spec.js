// Real documentation sites, built by the recipes in docs/recipes.md.

import { readdirSync } from "node:fs";
import { buildSite, outputOf, settingsOf } from "../sites/build.js";
import { consoleIn, expect, test } from "./harness.js";
import { serveSite } from "./server.js";

// Themes have inline scripts and styles, but may ask no other host for anything.
const POLICY = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data: blob:";

const [LESSON] = readdirSync(new URL("../../lessons/", import.meta.url));

const clicking =
  (...selectors) =>
  async (page) => {
    for (const selector of selectors) await page.locator(selector).filter({ visible: true }).click();
  };

/** `started` shows once the site's own script has run. `swaps` is whether it changes pages without loading them. */
const SITES = {
  html: { started: "body" },
  mdbook: {
    started: "code.hljs",
    darken: clicking("#mdbook-theme-toggle", "#mdbook-theme-navy"),
    steps: "steps.html",
  },
  mkdocs: {
    started: "[data-bs-theme-value][aria-pressed=true]",
    darken: clicking("#theme-menu", "[data-bs-theme-value=dark]"),
    steps: "steps/",
  },
  material: {
    started: ".md-code__button",
    darken: clicking("[title='Switch to dark mode']"),
    steps: "steps/",
    swaps: true,
  },
  vitepress: {
    started: "[data-v-app], .VPSwitchAppearance[title*=dark]",
    darken: clicking(".VPSwitchAppearance"),
    steps: "steps.html",
    swaps: true,
  },
  docusaurus: {
    started: "html[data-has-hydrated=true]",
    darken: clicking("button[aria-label*='dark and light mode']"),
    steps: "steps/",
    swaps: true,
  },
};
const chosen = process.env.SITES?.split(" ") ?? Object.keys(SITES).filter((name) => name !== "docusaurus");

const exampleOn = (page) => page.locator("glasskey-console");
const unindented = (text) => text.replace(/^ +/gm, "");

async function follow(page, name) {
  await page.locator("p, ol").getByRole("link", { name, exact: true }).filter({ visible: true }).last().click();
  await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
}

/** Runs the page's example, and returns its console once `reply` is there. */
async function run(page, reply) {
  const cli = consoleIn(exampleOn(page));
  await exampleOn(page).getByRole("button", { name: "Run", exact: true }).click();
  await expect(cli.log.locator(".gk-reply").last()).toHaveText(reply);
  await expect(cli.log).toHaveAttribute("aria-busy", "false");
  return cli;
}

for (const name of chosen) {
  const { started, darken, steps, swaps } = SITES[name];

  test.describe(name, () => {
    let site;
    test.beforeAll(async () => {
      test.setTimeout(600_000);
      site = await serveSite(outputOf(name), POLICY);
      await buildSite(name, site.url);
    });
    test.afterAll(() => site.close());

    async function open(page, path = "") {
      await page.goto(site.url + path);
      await page.locator(started).first().waitFor({ state: "attached" });
    }

    test("has the settings that its recipe shows", async () => {
      const settings = await settingsOf(name);
      expect(settings).not.toEqual([]);
      for (const { file, text } of settings) expect(unindented(file)).toContain(unindented(text));
    });

    test("a fence becomes an example, with nothing of the site's in it or over it", async ({ page }) => {
      await open(page);
      await expect(exampleOn(page)).toHaveCount(1);
      const cli = await run(page, "(integer) 42");
      await expect(cli.log.locator(".gk-reply")).toHaveText(["OK", "(integer) 42"]);
      await expect(page.locator("pre:visible", { hasText: "r.incr" })).toHaveCount(1);
      const strays = await exampleOn(page).evaluate((example) => {
        const box = example.getBoundingClientRect();
        return [...document.querySelectorAll("button, pre, .lang, .line-number, .linenos")]
          .filter((other) => {
            const { top, right, bottom, left } = other.getBoundingClientRect();
            return top < box.bottom && bottom > box.top && left < box.right && right > box.left;
          })
          .map((other) => other.outerHTML);
      });
      expect(strays).toEqual([]);
      await expect(
        page.locator("pre.language-redis:visible, .language-redis pre:visible, code.language-redis:visible"),
      ).toHaveCount(0);
    });

    test("a lesson opens in the copied playground", async ({ page }) => {
      await page.goto(`${site.url}glasskey/index.html#lesson=${LESSON.slice(3, -3)}`);
      const pane = page.getByRole("region", { name: "Lesson", exact: true });
      await expect(pane.getByRole("heading", { level: 3 })).toBeVisible();
      const built = readdirSync(outputOf(name), { recursive: true });
      expect(built.filter((path) => /lesson-/.test(path) && !/\.(txt|js)$/.test(path))).toEqual([]);
    });

    if (name === "html") return;

    test("a fence builds on the one above it", async ({ page }) => {
      await open(page, steps.replace("steps", "stock"));
      await expect(exampleOn(page)).toHaveCount(2);
      const second = exampleOn(page).last();
      await second.getByRole("button", { name: "Run", exact: true }).click();
      await expect(second.locator(".gk-reply")).toHaveText(["(integer) 9"]);
    });

    test("typing sets off none of its shortcuts, and its dark switch is followed", async ({ page }) => {
      await open(page);
      const cli = await run(page, "(integer) 42");
      await cli.input.click();
      await page.keyboard.type("ECHO s/nfp?.,");
      for (const key of ["ArrowLeft", "ArrowRight", "Enter"]) await page.keyboard.press(key);
      await expect(cli.log.locator(".gk-reply").last()).toHaveText('"s/nfp?.,"');
      await expect(cli.input).toBeFocused();
      expect(page.url()).toBe(site.url);

      await expect(cli.log).toHaveCSS("color-scheme", "light");
      await darken(page);
      await expect(cli.log).toHaveCSS("color-scheme", "dark");
      expect(await cli.run("GET visits")).toBe('"42"');
    });

    test("an element written by hand keeps its text and its attributes", async ({ page }) => {
      const check = async () => {
        await expect(exampleOn(page)).toHaveCount(1);
        const { log } = consoleIn(exampleOn(page));
        await expect.poll(() => log.textContent()).toMatch(/"ann".*"<b>\*bo\*<\/b>".*"{{ {2}cy {2}}}"/s);
        await expect(exampleOn(page).getByRole("figure", { name: /skiplist/i })).toBeVisible();
      };
      await open(page);
      await follow(page, "Rankings");
      await check();
      await open(page, page.url().slice(site.url.length));
      await check();
    });

    // Python-Markdown knows no fence inside a list, unless an extension adds it.
    if (name !== "mkdocs") {
      test("a fence inside a list becomes an example", async ({ page }) => {
        await open(page, steps);
        const cli = await run(page, "(integer) 1");
        await expect(cli.log.locator(".gk-reply")).toHaveCount(2);
      });
    }

    if (swaps) {
      test("an example is let go when its page is swapped out, and starts afresh on return", async ({ page }) => {
        await open(page);
        await page.evaluate(() => {
          window.seen = [];
        });
        const counts = [];
        for (const back of [() => follow(page, "Counters"), () => page.goBack(), () => follow(page, "Counters")]) {
          const cli = await run(page, "(integer) 42");
          expect(await cli.run("INCR laps")).toBe("(integer) 1");
          await exampleOn(page).evaluate((example) => seen.push(new WeakRef(example)));
          await follow(page, "Glossary");
          await expect(exampleOn(page)).toHaveCount(0);
          counts.push(page.workers().length);
          await back();
        }
        expect(Math.max(...counts)).toBe(counts[0]);
        await run(page, "(integer) 42");
        const alive = async () => {
          await page.requestGC();
          return page.evaluate(() => seen.map((example) => !!example.deref()));
        };
        await expect.poll(alive).toEqual([false, false, false]);
      });
    }
  });
}

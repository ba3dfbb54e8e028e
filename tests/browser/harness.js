// Tests run against the release build in dist/. Any page error or console error fails them.

import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { CHROMIUM } from "./browsers.js";
import { leaveColourScheme, nameDownloads } from "./firefox.js";
import { serveSite } from "./server.js";

export { expect };

/** Drives the console inside `scope`: a page with one console, or a console's region. */
export function consoleIn(scope) {
  const input = scope.getByRole("textbox", { name: /^(Command|命令)$/ });
  const log = scope.getByRole("log");
  // An example's lines wait in the queue until its set-up has ended.
  const settled = scope.locator('[aria-busy="false"]:has(+ .gk-queue:empty)');
  const send = async (line) => {
    await input.fill(line);
    await input.press("Enter");
  };
  return {
    input,
    log,
    /** Enters a line without waiting for its reply. */
    send,
    /** Enters each line and waits for its reply. Returns the text of the last reply. */
    async run(...lines) {
      for (const line of lines) {
        await send(line);
        await expect(input).toHaveValue("");
        await expect(log.and(settled), `the reply to ${line.slice(0, 60)}`).toBeAttached({ timeout: 30_000 });
      }
      const reply = await log.locator(".gk-entry").last().locator(".gk-reply").innerText();
      // The inspector turns to the command's key on a timer, which was set before this one.
      await log.page().evaluate(() => new Promise((resolve) => setTimeout(resolve)));
      return reply;
    },
  };
}

/** Drives console `number`, counting from 1. */
export const consoleNumber = (page, number) =>
  consoleIn(page.getByRole("region", { name: new RegExp(`^(Console|控制台) ${number}$`) }));

/** Opens another console, which will be number `number`. */
export async function addConsole(page, number = 2) {
  await page.getByRole("button", { name: "New console" }).click();
  return consoleNumber(page, number);
}

/** Loads the playground and returns its first console. */
export async function visit(page, url) {
  await page.goto(url);
  const first = consoleNumber(page, 1);
  await expect(first.input).toBeVisible();
  return first;
}

/** The button of the workspace menu, which names the current workspace. */
export const workspaceButton = (page) => page.getByRole("banner").getByRole("button", { name: /^(Workspace|工作区)/ });

/** Chooses an action in the workspace menu, and returns the dialog that it opens. */
export async function chooseInMenu(page, name) {
  await workspaceButton(page).click();
  await page.getByRole("menuitem", { name }).click();
  return page.getByRole("dialog");
}

/** Chooses an action in the top bar's More menu, and returns the dialog that it opens. */
export async function chooseInMore(page, name) {
  await page.getByRole("button", { name: /^(More|更多)$/ }).click();
  await page.getByRole("menuitem", { name }).click();
  return page.getByRole("dialog", { name });
}

/** Whether the page would let itself be closed without a question. */
export const mayUnload = (page) => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** Asserts that axe-core finds nothing wrong with the page as it is now. */
export async function audit(page) {
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    // A colour on its way to another has no meaningful contrast.
    const ending = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < Infinity);
    await Promise.allSettled(ending.map(({ finished }) => finished));
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  });
  expect(violations).toEqual([]);
}

function collectErrors(context, errors) {
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
}

export const test = base.extend({
  browser: [
    async ({ browser, browserName }, use) => {
      if (browserName === "firefox") leaveColourScheme(browser);
      await use(browser);
    },
    { scope: "worker" },
  ],

  page: ({ page, browserName }, use) => {
    if (browserName === "firefox") nameDownloads(page);
    return use(page);
  },

  /** The playground's address. */
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const { url, close } = await serveSite();
      await use(url);
      close();
    },
    { scope: "worker" },
  ],

  /** The errors so far. A test that provokes some takes them out. */
  errors: [
    async ({ context }, use) => {
      const errors = [];
      collectErrors(context, errors);
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],

  /** The first console of a fresh playground, open in `page`. */
  cli: async ({ page, site }, use) => use(await visit(page, site)),

  /**
   * Starts a browser on this test's own profile on disk. Close it and call again to restart. `whole` asks for Chromium
   * itself, where the headless shell would not do.
   */
  launch: async ({ playwright, launchOptions, serviceWorkers, errors }, use, testInfo) => {
    const contexts = [];
    await use(async ({ whole = false } = {}) => {
      const options = { ...launchOptions, ...(whole && CHROMIUM), serviceWorkers };
      const context = await playwright.chromium.launchPersistentContext(testInfo.outputPath("profile"), options);
      collectErrors(context, errors);
      contexts.push(context);
      return context;
    });
    for (const context of contexts) await context.close();
  },
});

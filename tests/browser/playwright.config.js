import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
if (!executablePath) throw new Error("No Chromium on PATH: install it, or set CHROMIUM to its path.");
// The same web platform without the browser's own windows, which it would build anew for each test.
const shell = process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? executablePath;

export default defineConfig({
  outputDir: "../../test-results",
  forbidOnly: true,
  reporter: "list",
  workers: 2,
  retries: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    // The whole browser, as a visitor has it: for benchmarks, pictures and the tests that ask for it.
    launchOptions: { executablePath },
    actionTimeout: 20_000,
    navigationTimeout: 30_000,
    locale: "en-US",
    viewport: { width: 1440, height: 860 },
    // Requests that a service worker answers can be neither routed nor counted.
    serviceWorkers: "block",
  },
  // Left to itself, the shell rounds the widths of letters, as Chromium does not.
  projects: [{ use: { launchOptions: { executablePath: shell, args: ["--font-render-hinting=none"] } } }],
});

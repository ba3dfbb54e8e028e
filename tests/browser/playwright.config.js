import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
if (!executablePath) throw new Error("No Chromium on PATH: install it, or set CHROMIUM to its path.");

export default defineConfig({
  outputDir: "../../test-results",
  forbidOnly: true,
  reporter: "list",
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    launchOptions: { executablePath },
    locale: "en-US",
    viewport: { width: 1440, height: 860 },
    // Requests that a service worker answers can be neither routed nor counted.
    serviceWorkers: "block",
  },
});

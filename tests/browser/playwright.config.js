import { defineConfig } from "@playwright/test";
import { CHROMIUM, CHROMIUM_SHELL, FIREFOX } from "./browsers.js";

const JOURNEYS = "journeys.spec.js";

export default defineConfig({
  outputDir: "../../test-results",
  forbidOnly: true,
  reporter: "list",
  workers: 2,
  retries: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    launchOptions: CHROMIUM,
    actionTimeout: 20_000,
    navigationTimeout: 30_000,
    locale: "en-US",
    viewport: { width: 1440, height: 860 },
    // Requests that a service worker answers can be neither routed nor counted.
    serviceWorkers: "block",
  },
  projects: [
    { name: "chromium", use: { launchOptions: CHROMIUM_SHELL } },
    {
      name: "firefox",
      testMatch: process.env.FIREFOX_SPECS === "all" ? undefined : [JOURNEYS, "policy.spec.js", "unsupported.spec.js"],
      use: { browserName: "firefox", launchOptions: FIREFOX },
    },
    {
      name: "phone",
      testMatch: JOURNEYS,
      use: { launchOptions: CHROMIUM_SHELL, viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
    },
  ],
});

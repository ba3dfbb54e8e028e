// Finds the installed browsers, and says how to start each.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

/** The whole browser, as a visitor has it: for benchmarks, pictures and the tests that ask for it. */
export const CHROMIUM = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
};
if (!CHROMIUM.executablePath) throw new Error("No Chromium on PATH: install it, or set CHROMIUM to its path.");

/** The same web platform without the browser's own windows, which it would build anew for each test. */
export const CHROMIUM_SHELL = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? CHROMIUM.executablePath,
  // Left to itself, the shell rounds the widths of letters, as Chromium does not.
  args: ["--font-render-hinting=none"],
};

/** Stock Firefox, over WebDriver BiDi. If there is none, its tests fail as they start it. */
export const FIREFOX = {
  channel: "moz-firefox",
  executablePath: process.env.FIREFOX ?? onPath("firefox", "firefox-esr"),
  firefoxUserPrefs: {
    // As it is for a visitor. Playwright turns it off.
    "security.fileuri.strict_origin_policy": true,
    // It reaches only the tests' servers, which have no names.
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "app.normandy.enabled": false,
    "app.update.auto": false,
    "browser.region.update.enabled": false,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": false,
    "extensions.systemAddon.update.enabled": false,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": false,
  },
};

// A first visit over a slow line: when the prompt is painted and takes keys, and when the first reply shows.

import { readdirSync, readFileSync } from "node:fs";
import { extname, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import config from "../browser/playwright.config.js";
import { DIST, listen, TYPES } from "../browser/server.js";
import { table } from "./tables.js";

const BYTES_A_MILLISECOND = 10e6 / 8 / 1000;
const ROUND_TRIP = 40;
const PACKET = 4380;
const ROUNDS = 7;

/**
 * Serves dist/ gzipped, over one line that all responses share. Each request costs a round trip, and a new connection
 * another. The browser's own throttling would not do: it leaves out the worker.
 */
function slowHost(sent) {
  const names = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = names.map(({ parentPath, name }) => join(parentPath, name));
  const files = new Map(paths.map((path) => [relative(DIST, path), gzipSync(readFileSync(path), { level: 9 })]));
  const connected = new WeakSet();
  let freeAt = 0;
  return listen(async (request, response) => {
    const name = request.url.slice(1) || "index.html";
    await sleep(ROUND_TRIP * (connected.has(request.socket) ? 1 : 2));
    connected.add(request.socket);
    const body = files.get(name);
    if (!body) return response.writeHead(404).end();
    const type = TYPES[extname(name)];
    response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip", "Cache-Control": "max-age=600" });
    for (let at = 0; at < body.length; at += PACKET) {
      const packet = body.subarray(at, at + PACKET);
      // A timer that is late must not leave the line idle.
      freeAt = Math.max(freeAt, performance.now() - (at && ROUND_TRIP)) + packet.length / BYTES_A_MILLISECOND;
      if (freeAt > performance.now()) await sleep(freeAt - performance.now());
      response.write(packet);
      sent.push({ name, bytes: packet.length, at: performance.timeOrigin + performance.now() });
    }
    response.end();
  });
}

/** Runs in the page. It enters the command in the first frame that has the prompt, and notes each moment's frame. */
function typeAtOnce(command) {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const until = async (find) => {
    while (!find()) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  };
  globalThis.moments = (async () => {
    await painted();
    const prompt = await until(
      () => document.activeElement?.matches("textarea") && performance.getEntriesByType("paint")[0],
    );
    const field = document.activeElement;
    field.value = command;
    // Until the page's script has come, the field keeps the text but Enter would only add a line.
    const enter = () => new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true });
    await until(() => !field.dispatchEvent(enter()));
    const reply = await until(() => document.querySelector("[role=log] .gk-reply")?.textContent === "OK");
    const drawing = await until(() => document.querySelector(".gk-inspector svg[role]"));
    return { origin: performance.timeOrigin, prompt, reply, drawing };
  })();
}

export async function firstVisit() {
  const sent = [];
  const host = await slowHost(sent);
  const browser = await chromium.launch(config.use.launchOptions);
  try {
    const visits = [];
    for (let round = 0; round < ROUNDS; round++) {
      const page = await browser.newPage({ viewport: config.use.viewport });
      await page.addInitScript(typeAtOnce, "SET greeting hello");
      await sleep(1000);
      sent.length = 0;
      await page.goto(host.origin, { waitUntil: "commit" });
      const { origin, ...moments } = await page.evaluate(() => globalThis.moments);
      const before = sent.filter(({ at }) => at < origin + moments.reply);
      visits.push({ ...moments, kB: before.reduce((sum, { bytes }) => sum + bytes, 0) / 1000 });
      await page.close();
    }
    const row = (label, name) => {
      const all = visits.map((visit) => Math.round(visit[name])).sort((a, b) => a - b);
      return [label, all[all.length >> 1], all.at(-1)];
    };
    const rows = [
      row("The prompt is painted and takes keys, ms", "prompt"),
      row("The reply to a SET typed at once, ms", "reply"),
      row("Its drawing, ms", "drawing"),
      row("Fetched before that reply, kB", "kB"),
    ];
    table("A first visit at 10 Mbit/s and 40 ms", ["What", "Median", "Most"], rows);
  } finally {
    await browser.close();
    host.close();
  }
}

// What the manual points at, and its shell examples. Those in other languages are run beside their subjects' tests.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { ROOT } from "./consumer.js";
import { fences, PAGES, READMES, readPage } from "./examples.js";
import { startGlasskey } from "./servers.js";

const output = (program, ...words) => execFileSync(program, words, { cwd: ROOT, encoding: "utf8" }).trim();
const FILES = output("git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
const prose = (page) => readPage(page).replace(/^(`{3,}).*?^\1$/gms, "");
const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

const anchors = (page) =>
  all(prose(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file and a heading", () => {
  for (const page of PAGES) {
    for (const link of all(prose(page), /\]\((?!https?:)([^)]+)\)/g)) {
      const [path, anchor] = link.split("#");
      const file = path ? posix.join(posix.dirname(page), path) : page;
      assert.ok(FILES.includes(file) && (!anchor || anchors(file).includes(anchor)), `${page}: ${link}`);
    }
  }
});

test("every Rust file and every path into the source that a page names exists", () => {
  const named = /`([\w/.-]+\.rs|(?:engine|protocol|lab|lesson|web|tests)\/[\w/.-]+)`/g;
  for (const page of PAGES) {
    const missing = all(prose(page), named).filter((path) => !FILES.some((file) => `/${file}`.includes(`/${path}`)));
    assert.deepEqual(missing, [], page);
  }
});

test("every goal that a page gives to make exists", () => {
  const goals = /^\.PHONY: (.*)/m.exec(readFileSync(`${ROOT}Makefile`, "utf8"))[1].split(" ");
  for (const page of PAGES) {
    for (const goal of all(readPage(page), /(?:^|`)make ([\w-]+)(?=`| +#| [A-Z]+=|$)/gm)) {
      assert.ok(goals.includes(goal), `${page}: make ${goal}`);
    }
  }
});

test("both READMEs list every page, and give the same figures", () => {
  for (const readme of READMES) {
    const listed = all(readPage(readme), /^\| \[.*?\]\((.*?)\)/gm);
    assert.deepEqual(listed.sort(), PAGES.filter((page) => !READMES.includes(page)).sort(), readme);
  }
  const [english, chinese] = READMES.map((readme) => all(prose(readme), /(\d+(?:\.\d+)?)/g).sort());
  assert.deepEqual(chinese, english);
});

test("the examples of `glasskey serve` start a primary and its replica", async (t) => {
  const ports = {};
  for (const line of fences("docs/clients.md", "sh")) {
    const [, port, settings] = /^glasskey serve --port (\d+) ([^#]*)/.exec(line);
    const words = settings.trim().split(" ");
    const server = await startGlasskey(...words.map((word) => ports[word] ?? word));
    t.after(server.stop);
    ports[port] = String(server.port);
  }
  const ask = (port, input) =>
    execFileSync("redis-cli", ["-h", "127.0.0.1", "-p", ports[port]], { input, encoding: "utf8" });
  assert.equal(ask(6379, "CONFIG GET set-max-intset-entries"), "set-max-intset-entries\n128\n");
  assert.equal(ask(6379, "SET k v\nWAIT 1 30000"), "OK\n1\n");
  assert.equal(ask(6380, "GET k"), "v\n");
});

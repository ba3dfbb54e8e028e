// The manual's examples that call cargo. Each builds with features of its own, so `make test` leaves them out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./consumer.js";
import { fences, PAGES, readPage } from "./examples.js";

const shell = (script, cwd = ROOT) =>
  execFileSync("bash", ["--norc", "-eo", "pipefail", "-c", script], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e8,
  });

for (const page of PAGES) {
  for (const script of fences(page, "sh").filter((text) => /cargo (run|test)/.test(text))) {
    test(`${page}: ${script.split("\n")[0]}`, () => {
      const before = shell("git diff");
      const said = shell(script);
      if (script.includes("cargo test")) assert.match(said, /ok\. [1-9]\d* passed/);
      assert.equal(shell("git diff"), before);
    });
  }
}

test("another crate can depend on the engine of the last commit", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "glasskey-crate-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const add = fences("docs/api.md", "sh").find((text) => text.startsWith("cargo add"));
  const [, call] = /`(Database::.*?)`/.exec(readPage("docs/api.md"));
  shell(`cargo init --name app --vcs none && ${add.replace("/path/to/glasskey", ROOT)}`, folder);
  writeFileSync(join(folder, "src/main.rs"), `fn main() { print!("{:?}", glasskey_engine::${call}); }`);
  assert.equal(shell("cargo run", folder), `Ok(Status([${[...Buffer.from("OK")].join(", ")}]))`);
});

// `glasskey check` as a program. tests/suite/check.rs has the rules for a page.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { fences, PAGES, readPage } from "./examples.js";
import { BIN } from "./servers.js";

const fenced = (transcript) => `\`\`\`redis\n${transcript}\n\`\`\`\n`;
const RIGHT = fenced("> INCR n\n(integer) 1");
const WRONG = fenced("> INCR n\n(integer) 2");

function check(cwd, ...words) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, "check", ...words], { cwd, encoding: "utf8" });
  return { status, stdout, stderr };
}

function tree(t, files) {
  const root = fs.mkdtempSync(join(tmpdir(), "glasskey-check-"));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return root;
}

test("our own docs pass", () => {
  const root = fileURLToPath(new URL("../..", import.meta.url));
  const { status, stdout } = check(root, "--strict", ...PAGES);
  assert.equal(status, 0, stdout);
  assert.ok(Number(/Checked (\d+) replies/.exec(stdout)[1]) >= 10, stdout);
});

test("the manual's pages do what it says", (t) => {
  const [wrong, ...right] = fences("docs/checking.md", "markdown");
  const root = tree(t, {
    "docs/counters.md": wrong,
    ...Object.fromEntries(right.map((page, at) => [`${at}.md`, `${page}\n`])),
  });
  const { status, stdout } = check(root, "docs");
  assert.equal(status, 1);
  assert.equal(stdout, `${fences("docs/checking.md", "diff")}\n`);
  for (const at of right.keys()) assert.equal(check(root, "--strict", `${at}.md`).status, 0, right[at]);
});

test("each Markdown file runs once, on a server of its own", (t) => {
  const skipped = { "node_modules/a.md": WRONG, ".git/a.md": WRONG, "a.txt": WRONG };
  const root = tree(t, { "a.md": RIGHT, "b/c.MDX": RIGHT, "b/臺 d.markdown": WRONG, ...skipped });
  fs.symlinkSync("..", join(root, "b/loop"));
  fs.symlinkSync("nowhere", join(root, "broken"));
  assert.deepEqual(check(root, ".", "a.md"), {
    status: 1,
    stdout: `b/臺 d.markdown:3: wrong reply: > INCR n\n- (integer) 2\n+ (integer) 1\n\nChecked 3 replies in 3 transcripts in 3 files: 1 wrong.\n`,
    stderr: "",
  });
  assert.equal(check(root, "a.txt").status, 1);
});

test("HTML is read, copies are passed over, and pages that cannot be read are named", (t) => {
  const html = '<pre><code class="language-redis">&gt; INCR n\n(integer) 2</code></pre>';
  const built = { "site/index.html": `<meta name="generator" content="Hugo">`, "site/a/index.html": html };
  const root = tree(t, { "a.html": html, ...built, "b.rst": ".. code-block:: redis", "c.rst": "Words" });
  fs.cpSync(new URL("../../dist", import.meta.url), join(root, "glasskey"), { recursive: true });
  const { status, stdout } = check(root, ".");
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^[^\s+-].*/gm), [
    "site: passed over, since a generator wrote it. Name it to check it.",
    "b.rst: warning: not checked: only Markdown and HTML are read",
    "a.html:2: wrong reply: > INCR n",
    "Checked 1 reply in 1 transcript in 1 file: 1 wrong, 1 warning.",
  ]);
  assert.match(check(root, ".", "site").stdout, /in 3 files: 2 wrong/);
});

test("it knows the panels that the manual lists", (t) => {
  const row = /^\| `panels` \|(.*)/m.exec(readPage("docs/embedding.md"))[1];
  const { stdout } = check(tree(t, { "a.md": '<glasskey-console panels="x">PING</glasskey-console>' }), ".");
  assert.deepEqual(/The panels are: (.*)/.exec(stdout)[1].split(", "), row.match(/(?<=`)\w+(?=`)/g).sort());
});

test("--update keeps every other byte, the mode and links, and a second check passes", (t) => {
  const windows = (text) => `\ufeff# 臺南 \n\n${text}end`.replaceAll("\n", "\r\n");
  const chance = fenced("> SADD s a b c d e\n> SPOP s\nx\n> TIME\nx\n> XADD x * a 1\nx\n> INFO keyspace\nx");
  const root = tree(t, { "a.md": windows(WRONG), "chance.md": chance, "right.md": RIGHT });
  fs.chmodSync(join(root, "a.md"), 0o640);
  fs.symlinkSync("a.md", join(root, "0.md"));
  const untouched = fs.statSync(join(root, "right.md")).ino;
  const { status, stdout } = check(root, "--update", ".");
  assert.equal(status, 0, stdout);
  assert.match(stdout, /5 updated/);
  assert.equal(fs.readFileSync(join(root, "a.md"), "utf8"), windows(RIGHT));
  assert.equal(fs.statSync(join(root, "a.md")).mode & 0o777, 0o640);
  assert.ok(fs.lstatSync(join(root, "0.md")).isSymbolicLink());
  assert.equal(fs.statSync(join(root, "right.md")).ino, untouched);
  assert.equal(fs.readdirSync(root).length, 4);
  assert.equal(check(root, ".").status, 0);
});

test("bad usage and unreadable paths exit 2, and the other files are still checked", (t) => {
  const root = tree(t, { "a.md": WRONG, "latin.md": Buffer.from("caf\xe9", "latin1") });
  for (const words of [[], ["--updaet", "."]]) assert.equal(check(root, ...words).status, 2);
  const { status, stdout, stderr } = check(root, "missing", ".");
  assert.equal(status, 2);
  assert.equal(stderr, "glasskey: missing: no such file or directory\nglasskey: latin.md: not UTF-8 text\n");
  assert.match(stdout, /a\.md:3/);
});

test("no transcript, or a warning, fails only under --strict", (t) => {
  const root = tree(t, { "none.md": "# Words\n", "typo.md": fenced("GETT a") });
  assert.match(check(root, "none.md").stdout, /^No transcripts found in 1 file\./);
  for (const path of ["none.md", "typo.md"]) {
    assert.deepEqual([check(root, path).status, check(root, "--strict", path).status], [0, 1]);
  }
});

test("the clock is virtual, and a runaway script ends", (t) => {
  const page = `> SET k v EX 86400
> TTL k
(integer) 86400
> BLPOP q 90000
(nil)
> GET k
(nil)
> CONFIG SET script-time-limit 50
> EVAL "while true do end" 0
(error) {*}
> SHUTDOWN NOSAVE
> PING
PONG`;
  const { stdout } = check(tree(t, { "a.md": fenced(page) }), ".");
  assert.equal(stdout, "Checked 5 replies in 1 transcript in 1 file: none wrong.\n");
});

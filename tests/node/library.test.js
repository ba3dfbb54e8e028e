// The package as a program in Node uses it. tests/browser/library.spec.js has the browser's side.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { open } from "glasskey";
import { consumer, ROOT } from "./consumer.js";
import { EXAMPLES } from "./examples.js";
import { CASES } from "./library-cases.js";

const TYPED = `
import { type Database, open, type Reply, ReplyError, type Subscription } from "glasskey";

export async function use(): Promise<Reply> {
  const db: Database = await open({ time: new Date(), seed: 1 });
  const subscription: Subscription = await db.psubscribe(["a*"], (message) => message.length);
  const time: number = await db.clock.advance(1);
  await db.import(await db.export({ format: "aof" }), { replace: true });
  // @ts-expect-error
  await db.call("SET", {});
  return (await subscription.closed) instanceof ReplyError ? time : db.call("GET", 1n);
}`;

const project = consumer({ "typed.ts": TYPED, "typed.cts": TYPED });
after(() => rmSync(project, { recursive: true }));

const run = async (program, words) =>
  (await promisify(execFile)(program, words, { cwd: project, timeout: 60_000 })).stdout.trim();
const runModule = (code) => run(process.execPath, ["--input-type=module", "-e", code]);

for (const [name, play, expected] of CASES) {
  test(name, async () => assert.deepEqual(await play(open), expected));
}

for (const { name, code } of EXAMPLES.filter(({ forBrowsers }) => !forBrowsers)) {
  test(`the example at ${name} is right`, async () => {
    assert.match(code, /^check\(/m);
    await runModule(`import { deepStrictEqual as check } from "node:assert";\n${code}`);
  });
}

test("only a wait that can time out keeps Node alive", async () => {
  const program = `
    import { open } from "glasskey";
    const [db, paused] = [await open(), await open({ time: 0 })];
    await db.call("SET", "k", "v", "EX", 3600);
    await db.subscribe("news", () => {});
    paused.call("BLPOP", "jobs", 3600);
    const skipped = db.call("BLPOP", "jobs", 600);
    await db.clock.advance(600_000);
    console.log(await skipped, await db.call("BLPOP", "jobs", 0.2));`;
  assert.equal(await runModule(program), "null null");
});

test("CommonJS can load it", async () => {
  const load = process.features.require_module ? 'Promise.resolve(require("glasskey"))' : 'import("glasskey")';
  const program = `${load}.then(({ open }) => open()).then((db) => db.call("PING")).then(console.log)`;
  assert.equal(await run(process.execPath, ["--input-type=commonjs", "-e", program]), "PONG");
});

const IN_NODE = ["--lib", "es2022", "--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
for (const [place, words] of Object.entries({
  "Node, with no DOM": ["--module", "nodenext", ...IN_NODE, "typed.cts"],
  "a bundler, with no Node": ["--module", "esnext", "--moduleResolution", "bundler", "--lib", "es2022,dom"],
})) {
  test(`a strict program for ${place} compiles`, async () => {
    const strict = ["--strict", "--exactOptionalPropertyTypes", "--noEmit", "--target", "es2022", "typed.ts"];
    const errors = await run(join(ROOT, "node_modules/.bin/tsc"), [...words, ...strict]).catch(
      (error) => error.stdout || error,
    );
    assert.equal(errors, "");
  });
}

// In Node the engine runs on the calling thread, so nothing can rescue it from a script but its own limits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "glasskey";

const PATIENT = 600_000;
const runaways = readFileSync(new URL("../runaways.txt", import.meta.url), "utf8").matchAll(/^(\w+) (.*)$/gm);

async function opened(t) {
  const db = await open({ dataLimit: 4 << 20 });
  t.after(() => db.close());
  return db;
}

for (const [, limit, script] of runaways) {
  test(`${limit} limit: ${script}`, async (t) => {
    const db = await opened(t);
    await db.call("CONFIG", "SET", "script-time-limit", limit === "memory" ? PATIENT : 100);
    const named = limit === "either" ? "(time|memory)" : limit;
    await assert.rejects(db.call("EVAL", `redis.call('set', 'before', 1) ${script}`, 0), {
      message: new RegExp(`^ERR Script stopped at the ${named} limit of .* Its earlier writes stand\\.`),
    });
    await db.call("CONFIG", "SET", "script-time-limit", PATIENT);
    assert.equal(await db.call("EVAL", "return redis.call('incr', 'before')", 0), 2);
  });
}

test("recursion ends in an error, whatever it passes through", async (t) => {
  const db = await opened(t);
  for (const body of [
    "return 1 + f()",
    "return 1 + coroutine.wrap(f)()",
    "string.gsub('a', 'a', f)",
    "table.sort({1, 2}, f)",
    "for _ in f do end",
    "return setmetatable({}, {__index = f}).x",
  ]) {
    await assert.rejects(db.call("EVAL", `local function f() ${body} end f()`, 0), /stack overflow|memory limit/);
    assert.equal(await db.call("PING"), "PONG");
  }
});

test("a script never goes on with a table that its huge keys have damaged", async (t) => {
  const db = await opened(t);
  for (const fill of ["t[2^n] = n", "rawset(t, 2^n, n)"]) {
    const work = `function() for n = 0, 52 do ${fill} end end`;
    for (const call of [`(${work})()`, `pcall(${work})`, `coroutine.resume(coroutine.create(${work}))`]) {
      await assert.rejects(db.call("EVAL", `local t = {}; ${call} return 1`, 0), /from 2\^32 up as strings/, call);
    }
  }
  await assert.rejects(db.call("FUNCTION", "LOAD", "#!lua name=a\nlocal t = {} t[2^32 + 1] = 1"), /from 2\^32 up/);
  const times = "local t, sum = {}, 0 for n = 1, 1e4 do t[17e11 + n] = n end for _, n in pairs(t) do sum = sum + n end";
  assert.equal(await db.call("EVAL", `${times} return sum`, 0), 50_005_000);
  assert.equal(await db.call("EVAL", "return select(2, pcall(error, 'table overflow'))", 0), "table overflow");
});

test("a table that holds itself is cut off", async (t) => {
  const db = await opened(t);
  const reply = await new Promise((resolve) => {
    const wire = db.connect((bytes) => resolve(Buffer.from(bytes).toString()));
    wire.send(Buffer.from('EVAL "local t = {} t[1] = t return t" 0\r\n'));
  });
  await assert.rejects(db.call("EVAL", "local t = {} t[1] = t t[2] = t return t", 0), /limit/);
  assert.equal(reply, `${"*1\r\n".repeat(1000)}-ERR reached lua stack limit\r\n`);
});

test("a library's code cannot run for ever", async (t) => {
  const db = await opened(t);
  await assert.rejects(db.call("FUNCTION", "LOAD", "#!lua name=a\nwhile true do end"), /FUNCTION LOAD timeout/);
  assert.deepEqual(await db.call("FUNCTION", "LIST"), []);
});

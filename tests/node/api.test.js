// The package's `open()`, on the shipped wasm.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { open, ReplyError } from "glasskey";

async function opened(t, options) {
  const db = await open(options);
  t.after(() => db.close());
  return db;
}

/** A raw connection whose `read` waits for so many characters. */
function raw(db) {
  let text = "";
  let wake = () => {};
  let closed;
  const ended = new Promise((resolve) => {
    closed = resolve;
  });
  const wire = db.connect((bytes) => {
    text += Buffer.from(bytes).toString();
    wake();
  }, closed);
  async function expect(reply) {
    while (text.length < reply.length) {
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
    assert.equal(text, reply);
    text = "";
  }
  return { ...wire, expect, ended };
}

test("replies become values, and an error rejects with its text", async (t) => {
  const db = await opened(t);
  assert.equal(await db.call("SET", "k", "v"), "OK");
  assert.deepEqual(await db.call("MGET", "k", "none"), ["v", null]);
  await assert.rejects(db.call("INCR", "k"), new ReplyError("ERR value is not an integer or out of range"));
  const [one, error, value] = await db.pipeline([
    ["INCR", "n"],
    ["LPOP", "k"],
    ["GET", "k"],
  ]);
  assert.deepEqual([one, value], [1, "v"]);
  assert.ok(error instanceof Error && error.message.startsWith("WRONGTYPE"));
  assert.deepEqual(await db.pipeline([]), []);
});

test("nothing is rounded or garbled", async (t) => {
  const db = await opened(t);
  const echo = (value) => db.call("ECHO", value);
  for (const text of ["", "臺南 🙂", "\ufeffmark", "a\r\nb\0", "é".repeat(200_000)])
    assert.equal(await echo(text), text);
  assert.deepEqual(await echo(Uint8Array.of(0x80, 0, 0xff)), Uint8Array.of(0x80, 0, 0xff));
  assert.equal(await echo(Buffer.from("xxpartxx").subarray(2, 6)), "part");
  assert.equal(await echo(2 ** 60), "1152921504606846976");
  assert.equal(await db.call("INCRBY", "n", Number.MAX_SAFE_INTEGER), Number.MAX_SAFE_INTEGER);
  assert.equal(await db.call("INCR", "n"), 2n ** 53n);
  assert.equal(await db.call("INCRBY", "low", -(2n ** 63n)), -(2n ** 63n));
  assert.equal(await db.call("ZINCRBY", "z", -Infinity, "m"), "-inf");
  await db.call("MSET", "text", "é", "binary", Uint8Array.of(0xff));
  assert.deepEqual(await db.call("MGET", "text", "binary"), ["é", Uint8Array.of(0xff)]);
});

test("an argument with no bytes of its own is refused before anything runs", async (t) => {
  const db = await opened(t);
  for (const bad of [undefined, null, {}, ["a"], true, "\ud800"]) {
    await assert.rejects(
      db.pipeline([
        ["INCR", "n"],
        ["SET", "k", bad],
      ]),
      TypeError,
    );
  }
  await assert.rejects(db.call(), TypeError);
  await assert.rejects(db.call("subscribe", "news"), /connect\(\)/);
  await assert.rejects(db.call("CLIENT", "reply", Buffer.from("SKIP")), /connect\(\)/);
  assert.equal(await db.call("CLIENT", "REPLY", "ON"), "OK");
  assert.equal(await db.call("DBSIZE"), 0);
});

test("the seed does not decide a generated password", async (t) => {
  const [first, second] = [await opened(t, { seed: 1 }), await opened(t, { seed: 1 })];
  assert.notEqual(await first.call("ACL", "GENPASS"), await second.call("ACL", "GENPASS"));
});

test("RESP3 replies keep their types", async (t) => {
  const db = await opened(t);
  assert.equal((await db.call("HELLO", 3)).get("proto"), 3);
  assert.equal(await db.call("ZINCRBY", "z", "-inf", "m"), -Infinity);
  assert.equal(await db.call("GET", "none"), null);
  assert.match(await db.call("INFO", "server"), /^# Server/);
});

test("a blocked call is woken by another connection, or by its timeout", async (t) => {
  const db = await opened(t);
  const replies = Promise.all([db.call("BLPOP", "jobs", 0), db.call("BLPOP", "jobs", 0.02), db.call("PING")]);
  raw(db).send("RPUSH jobs mail\r\n");
  assert.deepEqual(await replies, [["jobs", "mail"], null, "PONG"]);
});

test("a raw connection takes bytes in any pieces, and gets pushes", async (t) => {
  const db = await opened(t);
  const wire = raw(db);
  for (const byte of Buffer.from("*2\r\n$9\r\nSUBSCRIBE\r\n$4\r\nnews\r\n")) wire.send(Uint8Array.of(byte));
  await wire.expect("*3\r\n$9\r\nsubscribe\r\n$4\r\nnews\r\n:1\r\n");
  assert.equal(await db.call("PUBLISH", "news", "hi"), 1);
  await wire.expect("*3\r\n$7\r\nmessage\r\n$4\r\nnews\r\n$2\r\nhi\r\n");
  wire.close();
  assert.equal(await db.call("PUBLISH", "news", "hi"), 0);

  const rude = raw(db);
  rude.send("*x\r\n");
  await rude.expect("-ERR Protocol error: invalid multibulk length\r\n");
  await rude.ended;
  assert.throws(() => rude.send("PING\r\n"), /closed/);
});

test("a pipeline of large reads is answered in full", async (t) => {
  const db = await opened(t);
  const value = "x".repeat(3 << 20);
  await db.call("SET", "big", value);
  const replies = await db.pipeline(Array(8).fill(["GET", "big"]));
  assert.equal(replies.filter((reply) => reply === value).length, 8);
});

test("databases are apart, and a seed repeats their random replies", async (t) => {
  const draw = async (seed) => {
    const db = await opened(t, { seed });
    assert.equal(await db.call("SADD", "s", ...Array(100).keys()), 100);
    return db.call("SPOP", "s", 10);
  };
  assert.deepEqual(await draw(1), await draw(1));
  assert.notDeepEqual(await draw(1), await draw(2));
});

test("the data limit refuses writes by name, and leaves reads and deletes working", async (t) => {
  const db = await opened(t, { dataLimit: 1 << 20 });
  const full = /data limit of 1048576 bytes/;
  await assert.rejects(db.call("SETBIT", "b", 2 ** 32 - 1, 1), full);
  await db.call("MSET", "a", "x".repeat(400_000), "b", "x".repeat(400_000));
  const [, , refused, exec] = await db.pipeline([["MULTI"], ["DEL", "a"], ["SET", "c", "x".repeat(400_000)], ["EXEC"]]);
  assert.match(refused.message, full);
  assert.match(exec.message, /^EXECABORT/);
  await assert.rejects(db.call("MGET", "a", "b"), /reply limit of 524288 bytes/);
  assert.equal((await db.call("GET", "a")).length, 400_000);
  assert.equal(await db.call("DEL", "a"), 1);
  assert.equal(await db.call("SET", "c", "x".repeat(400_000)), "OK");
});

test("open refuses what it cannot do", async () => {
  await assert.rejects(open({ name: "notes" }), /no IndexedDB/);
  await assert.rejects(open("notes"), TypeError);
  await assert.rejects(open({ seed: -1 }), RangeError);
  await assert.rejects(open({ settings: { "set-max-intset-entries": "many" } }), /set-max-intset-entries/);
});

test("closing rejects blocked and later calls", async () => {
  const db = await open();
  const blocked = assert.rejects(db.call("BLPOP", "jobs", 0), /closed/);
  await db.close();
  await blocked;
  await assert.rejects(db.call("PING"), /closed/);
  await db.close();
});

test("Node waits for a timeout but not for an expiry", () => {
  const program = `
    const db = await (await import("glasskey")).open();
    await db.call("SETEX", "k", 2147483667, "v");
    console.log(await db.call("BLPOP", "jobs", 0.05));`;
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "-e", program], { timeout: 30_000 }).toString(),
    "null\n",
  );
});

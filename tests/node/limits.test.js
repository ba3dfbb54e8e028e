// Each limit ends in a result or an error that names it, and the next command works. scripts.test.js has Lua's.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { open } from "glasskey";
import Redis from "ioredis";
import { encode } from "../bench/commands/wire.js";
import { bomb, EXCESSES, GLOBS } from "./excesses.js";
import { play, startOurs, startReal } from "./extremes/pair.js";
import { rdb } from "./files.js";
import { startGlasskey } from "./servers.js";

const MEGABYTE = "x".repeat(1e6);

async function opened(t, options) {
  const db = await open(options);
  t.after(() => db.close());
  return db;
}

/** A connection that sends one command, and counts the bytes that come. */
function listener(db, ...command) {
  const state = { bytes: 0, isClosed: false };
  const wire = db.connect(
    (bytes) => (state.bytes += bytes.length),
    () => (state.isClosed = true),
  );
  wire.send(encode([command]));
  return state;
}

for (const { title, setUp, command, outcome } of EXCESSES) {
  test(title, async (t) => {
    const db = await opened(t);
    for (const words of setUp) await db.call(...words);
    if (outcome instanceof RegExp) await assert.rejects(db.call(...command), { message: outcome });
    else assert.deepEqual(await db.call(...command), outcome);
    assert.equal(await db.call("INCR", "n"), 1);
  });
}

test("padding is all zeros, whether its memory is new, used or some of each", async (t) => {
  const db = await opened(t);
  for (let size = 1000; size < 1e8; size *= 3) {
    await db.call("SET", "old", Buffer.alloc(Math.min(size, 1e7), 255));
    await db.call("FLUSHALL", "SYNC");
    await db.call("SET", "begun", "\x01");
    for (const key of ["fresh", "begun"]) await db.call("SETRANGE", key, size * 2, "\x01");
    assert.deepEqual([await db.call("BITCOUNT", "fresh"), await db.call("BITCOUNT", "begun")], [1, 2]);
  }
});

test("with room for it, a bitmap of 2^32 bits is read and written as on Redis", async (t) => {
  const servers = [await startOurs(t, { dataLimit: 2 ** 30 }), await startReal(t, "2gb")];
  const lines = [
    "SETBIT k 4294967295 1",
    "SETBIT k 2147483648 1",
    "STRLEN k",
    "GETBIT k 4294967295",
    "GETBIT k 2147483648",
    "BITCOUNT k 2147483648 4294967296 BIT",
    "BITPOS k 1 268435457",
    "BITPOS k 0 -1 -1 BIT",
    "BITPOS k 1 4294967290 4294967297 BIT",
    "BITFIELD k INCRBY u8 #536870911 2 GET i64 4294967290",
    "SETRANGE k 536870910 ab",
    "GETRANGE k -3 4294967296",
    "APPEND k x",
  ];
  const [ours, real] = await Promise.all(servers.map((server) => play(server, ...lines)));
  assert.deepEqual(ours, real);
});

test("very many picks are even, and whole", async (t) => {
  const db = await opened(t);
  await db.call("HSET", "k", "a", "1", "bb", "22", "ccc", "333");
  const [picks, counts] = [await db.call("HRANDFIELD", "k", -90_000, "WITHVALUES"), {}];
  for (let at = 0; at < picks.length; at += 2) {
    const pair = `${picks[at]}=${picks[at + 1]}`;
    counts[pair] = (counts[pair] ?? 0) + 1;
  }
  assert.deepEqual(Object.keys(counts).sort(), ["a=1", "bb=22", "ccc=333"]);
  for (const count of Object.values(counts)) assert.ok(Math.abs(count - 30_000) < 1500, String(count));
});

test("a subscriber's pattern is matched against a long channel, unless it is too long", async (t) => {
  const db = await opened(t);
  await assert.rejects(db.psubscribe(GLOBS.TOO_LONG, assert.fail), /pattern limit/);
  await db.psubscribe(GLOBS.LATE_MISS, () => {});
  assert.equal(await db.call("PUBLISH", "a".repeat(1e5), "missed"), 0);
  assert.equal(await db.call("PUBLISH", `${"a".repeat(1e5)}b`, "heard"), 1);
});

test("an RDB that unpacks to gigabytes is refused, in one string or many", async (t) => {
  const db = await opened(t, { dataLimit: 32 << 20 });
  await db.call("SET", "own", "kept");
  for (const count of [1, 2000]) await assert.rejects(db.import(rdb(...bomb(count))), { code: "dataTooLarge" });
  assert.deepEqual(await db.call("KEYS", "*"), ["own"]);
});

test("a write cannot multiply the data in its reply", async (t) => {
  const db = await opened(t, { dataLimit: 8 << 20 });
  await db.pipeline([
    ["SET", "k", MEGABYTE],
    ["HSET", "h", "f", MEGABYTE],
  ]);
  await assert.rejects(db.call("HGETEX", "h", "FIELDS", 5000, ...Array(5000).fill("f")), /reply limit/);
  const queued = Array(20)
    .fill([
      ["GETEX", "k"],
      ["INCR", "n"],
    ])
    .flat();
  const replies = (await db.pipeline([["MULTI"], ...queued, ["EXEC"]])).at(-1);
  assert.equal(replies[0], MEGABYTE);
  assert.match(replies.at(-2).message, /the command ran, but .* limit of 8388608 bytes/);
  assert.equal(replies.at(-1), 20);
});

test("one command's pushes are bounded, and whoever misses one is dropped", async (t) => {
  const db = await opened(t, { dataLimit: 8 << 20 });
  const subscribers = Array.from({ length: 100 }, () => listener(db, "SUBSCRIBE", "news"));
  assert.equal(await db.call("PUBLISH", "news", MEGABYTE), 67);
  for (const { bytes, isClosed } of subscribers) assert.equal(isClosed, bytes < 1e6);

  const monitor = listener(db, "MONITOR");
  await db.call("CONFIG", "SET", "script-time-limit", 600_000);
  await db.call("EVAL", "for n = 1, 20 do redis.call('exists', ARGV[1]) end", 0, new Uint8Array(1e6));
  assert.ok(monitor.isClosed);
  assert.equal(await db.call("INCR", "n"), 1);
});

test("so are the replies to the clients that one entry wakes", async (t) => {
  const db = await opened(t, { dataLimit: 8 << 20 });
  const readers = Array.from({ length: 100 }, () => listener(db, "XREAD", "BLOCK", 0, "STREAMS", "log", "$"));
  await db.call("XADD", "log", "1-1", "field", MEGABYTE);
  assert.equal(readers.filter(({ bytes }) => bytes > 1e6).length, 67);
  assert.ok(readers.every(({ bytes, isClosed }) => bytes > 0 && !isClosed));
  assert.match(await db.call("INFO", "clients"), /blocked_clients:0\r/);
});

test("a pipeline of messages waits for subscribers that read", async (t) => {
  const db = await opened(t, { dataLimit: 8 << 20 });
  const subscribers = Array.from({ length: 3 }, () => listener(db, "SUBSCRIBE", "news"));
  assert.deepEqual(await db.pipeline(Array(40).fill(["PUBLISH", "news", MEGABYTE])), Array(40).fill(3));
  for (const { bytes, isClosed } of subscribers) assert.ok(bytes > 40e6 && !isClosed);
});

test("a subscriber that never reads its socket is dropped, and others go on", async (t) => {
  const server = await startGlasskey();
  const [deaf, client] = [connect(server.port, "127.0.0.1"), new Redis(server.port, "127.0.0.1")];
  t.after(() => [deaf.destroy(), client.disconnect(), server.stop()]);
  deaf.write("SUBSCRIBE news\r\n");
  await once(deaf, "data");
  deaf.pause();
  let sent = 0;
  while (await client.publish("news", MEGABYTE)) assert.ok(++sent < 100);
  assert.match(await client.info("stats"), /client_output_buffer_limit_disconnections:1\r/);
});

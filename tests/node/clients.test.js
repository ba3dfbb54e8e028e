// Real tools and libraries, unmodified and with their default settings. Each test runs on a real server too, which
// shows that it asks only what Redis gives.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Redis from "ioredis";
import { RateLimiterRedis } from "rate-limiter-flexible";
import { createClient } from "redis";
import Redlock from "redlock";
import { startGlasskey, startRedis } from "./servers.js";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const run = async (program, words, options) => (await promisify(execFile)(program, words, options)).stdout;

function onBoth(name, body) {
  for (const [server, start] of Object.entries({ glasskey: startGlasskey, redis: startRedis })) {
    test(`${name} (${server})`, async (t) => {
      const { port, stop } = await start();
      const client = new Redis(port, "127.0.0.1");
      try {
        await body({ port, client, t });
      } finally {
        client.disconnect();
        stop();
      }
    });
  }
}

onBoth("redis-cli finds big keys and downloads an RDB file", async ({ port, client, t }) => {
  await client.pipeline().set("s", "v").rpush("big", 1, 2, 3).xadd("log", "*", "a", "b").hset("h", "f", "v").exec();
  assert.match(await run("redis-cli", ["-p", port, "--bigkeys"]), /Biggest\s+list found "big" has 3 items/);
  assert.match(await run("redis-cli", ["-p", port, "--memkeys"]), /Biggest\s+stream found "log"/);
  const folder = await mkdtemp(join(tmpdir(), "glasskey-"));
  t.after(() => rm(folder, { recursive: true }));
  await client.config("SET", "repl-diskless-sync-delay", 0);
  await run("redis-cli", ["-p", port, "--rdb", join(folder, "dump.rdb")]);
  assert.match(await run("redis-check-rdb", [join(folder, "dump.rdb")]), /RDB looks OK[\s\S]*4 keys read/);
});

onBoth("redis-benchmark runs its whole suite", async ({ port }) => {
  const { stdout, stderr } = await promisify(execFile)("redis-benchmark", ["-p", port, "-n", 200, "--csv"]);
  assert.equal(stderr, "");
  for (const name of ["PING_INLINE", "SET", "ZPOPMIN", "LRANGE_600", "XADD"])
    assert.ok(stdout.includes(`"${name}`), name);
});

onBoth("node-redis transacts, subscribes and caches on the client", async ({ port, client }) => {
  const socket = { port, host: "127.0.0.1" };
  const plain = await createClient({ socket }).connect();
  const caching = await createClient({ socket, RESP: 3, clientSideCache: {} }).connect();
  try {
    assert.deepEqual(await plain.multi().set("k", "old").incrBy("n", 2).exec(), ["OK", 2]);
    assert.equal(await caching.get("k"), "old");
    let heard;
    const message = new Promise((resolve) => {
      heard = resolve;
    });
    await caching.subscribe("news", heard);
    await client.set("k", "new");
    await client.publish("news", "changed");
    assert.equal(await message, "changed");
    assert.equal(await caching.get("k"), "new");
  } finally {
    plain.destroy();
    caching.destroy();
  }
});

onBoth("redlock excludes, extends and releases", async ({ client }) => {
  const redlock = new Redlock([client], { retryCount: 0 });
  const lock = await redlock.lock(["a", "b"], 60_000);
  await assert.rejects(redlock.lock("b", 60_000), /Exceeded 0 attempts/);
  await lock.extend(600_000);
  assert.ok((await client.pttl("a")) > 60_000);
  await lock.unlock();
  assert.equal(await client.dbsize(), 0);
});

onBoth("rate-limiter-flexible counts and refuses", async ({ client }) => {
  const limiter = new RateLimiterRedis({ storeClient: client, points: 3, duration: 600 });
  assert.equal((await limiter.consume("ada", 2)).remainingPoints, 1);
  assert.equal((await limiter.consume("ada")).remainingPoints, 0);
  await assert.rejects(limiter.consume("ada"), (refusal) => refusal.msBeforeNext > 500_000);
  assert.equal((await limiter.consume("bo")).remainingPoints, 2);
});

test("the lessons' Python programs", async (t) => {
  const { port, stop } = await startGlasskey();
  t.after(stop);
  const lessons = readdirSync(inRepository("lessons")).map((name) => inRepository(`lessons/${name}`));
  const words = [inRepository("tests/python/lessons.py"), ...lessons];
  const stdout = await run(inRepository(".tools/python/bin/python"), words, {
    env: { ...process.env, PORT: port },
  });
  assert.match(stdout, /^[1-9]\d programs ran$/m);
});

onBoth("redis-py and RQ", async ({ port }) => {
  const python = inRepository(".tools/python/bin/python");
  await run(python, [inRepository("tests/python/clients.py")], { env: { ...process.env, PORT: port } });
});

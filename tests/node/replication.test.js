// `glasskey serve` and a real redis-server, each as the other's replica and as the target of its MIGRATE.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "glasskey";
import Redis from "ioredis";
import { startGlasskey, startRedis } from "./servers.js";

const HOST = "127.0.0.1";
const LONG = "long".repeat(40);

/** Every type, in its small form and its large one. */
const EVERY_TYPE = `MSET int 12 text hello compressed ${LONG}
  SET expiring 1 EX 1000
  RPUSH list a 1 ${LONG}
  SADD numbers 1 2 3
  SADD set a 1
  SADD table ${LONG} a
  ZADD scores 1.5 a inf b
  ZADD skiplist 1e8 ${LONG} -2 b
  HSET hash a 1
  HSETEX timed EX 1000 FIELDS 2 a ${LONG} b 2
  XADD stream * a 1
  XADD stream * a 2 b 3
  XGROUP CREATE stream group 0
  XREADGROUP GROUP group reader COUNT 1 STREAMS stream >
  ARSET array 3 a 1.5 7
  PFADD visitors ann bo
  GEOADD places 121.56 25.03 taipei
  SPOP numbers
  INCRBYFLOAT price 1.1
  SELECT 9
  SETBIT bits 100 1
  SELECT 0`;

const SERVERS = {
  "glasskey serve": (_, settings) => startGlasskey(...settings),
  "redis-server": (t, settings) => {
    // A real replica keeps its primary's file.
    const dir = mkdtempSync(join(tmpdir(), "glasskey-replica-"));
    t.after(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
    return startRedis("--dir", dir, "--repl-diskless-sync-delay", "0", ...settings);
  },
};

async function start(t, kind, ...settings) {
  const server = await SERVERS[kind](t, ["--enable-debug-command", "yes", ...settings]);
  const password = settings.includes("--requirepass") ? "secret" : undefined;
  const client = new Redis(server.port, HOST, { password, retryStrategy: null });
  t.after(() => [client.disconnect(), server.stop()]);
  const run = (line, ...more) => client.call(...line.trim().split(" "), ...more);
  const info = async (field) => new RegExp(`^${field}:(.*)\r`, "m").exec(await client.info())?.[1];
  return { ...server, client, run, info };
}

async function until(what, isSo) {
  for (const end = Date.now() + 60_000; !(await isSo()); await sleep(20)) assert.ok(Date.now() < end, what);
}

async function fill(server) {
  for (const line of EVERY_TYPE.split("\n")) await server.run(line);
}

async function assertLevel(primary, replica) {
  const digest = await primary.run("DEBUG DIGEST");
  assert.notEqual(digest, "0".repeat(40));
  const isUp = async () => (await replica.info("master_link_status")) === "up";
  await until("the digests agree", async () => (await isUp()) && (await replica.run("DEBUG DIGEST")) === digest);
}

const kinds = Object.keys(SERVERS);
for (const [first, second] of [kinds, kinds.toReversed()]) {
  test(`${second} replicates from ${first}, resumes after a break, and takes over`, async (t) => {
    const primary = await start(t, first, "--requirepass", "secret");
    await fill(primary);
    await primary.run("SET big", randomBytes(1 << 20));
    const replica = await start(t, second, "--replicaof", HOST, String(primary.port), "--masterauth", "secret");
    await assertLevel(primary, replica);
    await assert.rejects(replica.run("SET text mine"), /READONLY/);

    await primary.run("FLUSHALL");
    await fill(primary);
    await primary.run("EVAL", "redis.call('INCR', 'n') return redis.call('SPOP', 'set')", 0);
    assert.equal(await primary.run("WAIT 1 0"), 1);
    await assertLevel(primary, replica);

    await primary.client.multi().call("CLIENT", "KILL", "TYPE", "replica").set("missed", 1).exec();
    await assertLevel(primary, replica);
    assert.deepEqual([await primary.info("sync_full"), await primary.info("sync_partial_ok")], ["1", "1"]);

    await primary.run(`FAILOVER TO ${HOST} ${replica.port}`);
    await until("the roles swap", async () => (await replica.info("role")) === "master");
    await replica.run("SET heir 1");
    await assertLevel(replica, primary);
    assert.equal(await replica.info("sync_full"), "0");
  });

  test(`${first} migrates keys to ${second}`, async (t) => {
    const [source, target] = await Promise.all([start(t, first), start(t, second, "--requirepass", "secret")]);
    const migrate = (key, rest, ...keys) =>
      source.run(`MIGRATE ${HOST} ${target.port} ${key} 0 60000 ${rest}`, ...keys);
    await fill(source);
    await source.run("SET big", randomBytes(8 << 20));
    const keys = await source.run("KEYS *");
    const digests = await source.run("DEBUG DIGEST-VALUE", ...keys);

    await assert.rejects(migrate("text", "AUTH wrong"), /Target instance replied with error: WRONGPASS/);
    assert.equal(await migrate("text", "COPY AUTH secret"), "OK");
    await assert.rejects(migrate("text", "AUTH secret"), /Target instance replied with error: BUSYKEY/);
    assert.equal(await migrate("", "REPLACE AUTH2 default secret KEYS", ...keys), "OK");
    assert.equal(await source.run("DBSIZE"), 0);
    assert.deepEqual(await target.run("DEBUG DIGEST-VALUE", ...keys), digests);
    assert.ok((await target.run("TTL expiring")) > 0);

    await source.run("SET kept 1");
    await target.run("CLIENT PAUSE 60000 WRITE");
    await assert.rejects(source.run(`MIGRATE ${HOST} ${target.port} kept 0 50`), /^ReplyError: IOERR/);
    assert.equal(await source.run("GET kept"), "1");
  });
}

test("a replica that is shut down exits", async (t) => {
  const [primary, replica] = await Promise.all([start(t, "redis-server"), start(t, "glasskey serve")]);
  await primary.run("SET key 1");
  await replica.run(`REPLICAOF ${HOST} ${primary.port}`);
  await assertLevel(primary, replica);
  replica.run("SHUTDOWN NOSAVE").catch(() => {});
  assert.deepEqual(await once(replica.child, "exit"), [0, null]);
});

test("a database from open() cannot dial", async (t) => {
  const [target, db] = await Promise.all([start(t, "redis-server"), open()]);
  t.after(() => db.close());
  await db.call("SET", "key", "1");
  await assert.rejects(db.call("REPLICAOF", HOST, target.port), /cannot make/);
  await assert.rejects(db.call("MIGRATE", HOST, target.port, "key", 0, 1000), /cannot make/);
});

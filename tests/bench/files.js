// Imports and exports, against native Redis loading and saving the same data.

import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "glasskey";
import { startRedis } from "../node/servers.js";
import { best, bestInTurns, fill, smallKey, withServer } from "./harness.js";
import { comparisonTable } from "./tables.js";
import { resp, score, value } from "./workloads.js";

const ROUNDS = 5;
const YEAR = 365 * 86_400;

/** About 1 kB, which Redis compresses. */
const json = (n) =>
  JSON.stringify(Array.from({ length: 16 }, (_, item) => ({ id: score(n + item), name: value(n), isActive: true })));

/** How many commands make each kind of data, and which. */
export const SHAPES = {
  "A million small keys": [1e6, smallKey],
  "A million keys with TTLs": [1e6, (n) => [...smallKey(n), "EX", YEAR + (score(n) % YEAR)]],
  "50,000 compressed values of 1 kB": [5e4, (n) => ["SET", `key:${n}`, json(n)]],
  "100,000 hashes of ten fields": [1e6, (n) => ["HSET", `hash:${n % 1e5}`, `field:${Math.floor(n / 1e5)}`, value(n)]],
  "A hash of a million": [1e6, (n) => ["HSET", "hash", `field:${n}`, value(n)]],
  "A set of a million": [1e6, (n) => ["SADD", "set", value(n)]],
  "A sorted set of a million": [1e6, (n) => ["ZADD", "zset", score(n), value(n)]],
  "A list of a million": [1e6, (n) => ["RPUSH", "list", value(n)]],
  "A stream of a million": [1e6, (n) => ["XADD", "stream", `${n + 1}-0`, "field", value(n)]],
};

/** It fails if any command does. */
function pipe(port, file) {
  execFileSync("redis-cli", ["-h", "127.0.0.1", "-p", String(port), "--pipe"], { input: file });
}

/** Gives `work` a native Redis that holds a shape and has saved it, the file, and the digest of the data. */
export async function withSaved([count, command], work) {
  const dir = await mkdtemp(join(tmpdir(), "glasskey-"));
  try {
    return await withServer(
      () => startRedis("--dir", dir, "--dbfilename", "dump.rdb", "--enable-debug-command", "yes"),
      async (redis) => {
        const run = async (line) => {
          const reply = Buffer.concat(await redis.exchange(resp([line.split(" ")]), 1)).toString();
          if (!reply.startsWith("+")) throw new Error(`Native Redis answered ${line} with ${reply}`);
          return reply.slice(1, -2);
        };
        await fill(redis, command, count);
        await run("SAVE");
        const native = {
          save: { work: () => run("SAVE") },
          load: { before: () => run("FLUSHALL SYNC"), work: () => run("DEBUG RELOAD NOSAVE") },
          pipe: (file) => ({ before: () => run("FLUSHALL SYNC"), work: () => pipe(redis.port, file) }),
        };
        return work(native, await readFile(join(dir, "dump.rdb")), await run("DEBUG DIGEST"));
      },
    );
  } finally {
    await rm(dir, { recursive: true });
  }
}

/** How long native Redis takes to load a million keys into an empty server. */
export const nativeLoadTime = () => withSaved([1e6, smallKey], ({ load }) => best(load.work, load.before));

/** Times an import into a new database, beside native Redis's ways of loading. Returns the times, and the last database. */
async function raceImport(file, peers, digest) {
  let db;
  const before = async () => {
    await db?.close();
    db = await open();
  };
  const times = await bestInTurns([{ before, work: () => db.import(file) }, ...peers], ROUNDS);
  if ((await db.call("DEBUG", "DIGEST")) !== digest) throw new Error("The data changed on its way");
  return [times, db];
}

/** Times an export, beside native Redis's SAVE. Returns the times, and the file. */
async function raceExport(db, format, native) {
  let file;
  const work = async () => {
    file = await db.export({ format });
  };
  return [await bestInTurns([{ work }, native.save], ROUNDS), file];
}

export async function fileTimes() {
  const [loads, saves, others] = [[], [], []];
  const loadRow = (task, [ours, theirs]) => [task, ours, "Native Redis loading the RDB", theirs];
  const saveRow = (task, [ours, theirs]) => [task, ours, "Native Redis saving an RDB", theirs];
  for (const [name, shape] of Object.entries(SHAPES)) {
    await withSaved(shape, async (native, rdb, digest) => {
      const [times, db] = await raceImport(rdb, [native.load], digest);
      loads.push(loadRow(name, times));
      saves.push(saveRow(name, (await raceExport(db, "rdb", native))[0]));
      for (const format of shape[1] === smallKey ? ["aof", "script"] : []) {
        const [exporting, file] = await raceExport(db, format, native);
        const [importing, copy] = await raceImport(file, [native.load, native.pipe(file)], digest);
        others.push(saveRow(`Export as ${format}`, exporting), loadRow(`Import from ${format}`, importing));
        others.push([`Import from ${format}`, importing[0], "The same file through `redis-cli --pipe`", importing[2]]);
        await copy.close();
      }
      await db.close();
    });
  }
  comparisonTable("Milliseconds to import an RDB that native Redis wrote, in Node", loads);
  comparisonTable("Milliseconds to export an RDB", saves);
  comparisonTable("Milliseconds for a million small keys in other formats", others);
}

// Imports and exports, against native Redis loading and saving an RDB.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "glasskey";
import { startRedis } from "../node/servers.js";
import { best, fill, smallKey, withServer } from "./harness.js";
import { comparisonTable } from "./tables.js";
import { glasskeyServer, resp } from "./workloads.js";

/** How long native Redis takes to save a million keys, and to load them into an empty server. */
export async function nativeRdbTimes() {
  const dir = await mkdtemp(join(tmpdir(), "glasskey-"));
  try {
    return await withServer(
      () => startRedis("--dir", dir, "--enable-debug-command", "yes"),
      async (redis) => {
        const run = (line) => () => redis.exchange(resp([line.split(" ")]), 1);
        await fill(redis, smallKey);
        const times = { save: await best(run("SAVE")), load: await best(run("DEBUG RELOAD NOSAVE"), run("FLUSHALL")) };
        if (Buffer.concat(await run("DBSIZE")()).toString() !== ":1000000\r\n") throw new Error("Keys were lost");
        return times;
      },
    );
  } finally {
    await rm(dir, { recursive: true });
  }
}

export async function fileTimes() {
  const native = await nativeRdbTimes();
  const db = await open();
  await fill(glasskeyServer(db), smallKey);
  const rows = [];
  for (const format of ["rdb", "aof", "script"]) {
    let file;
    const exporting = await best(async () => {
      file = await db.export({ format });
    });
    const importing = await best(async () => {
      const fresh = await open();
      await fresh.import(file);
      if ((await fresh.call("DBSIZE")) !== 1e6) throw new Error("Keys were lost");
      await fresh.close();
    });
    rows.push([`Export as ${format}`, exporting, "Native Redis saving an RDB", native.save]);
    rows.push([`Import from ${format}`, importing, "Native Redis loading an RDB", native.load]);
  }
  comparisonTable("Milliseconds for a million keys, in Node", rows);
}

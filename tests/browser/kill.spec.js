// The browser's processes are killed at random moments, under writes and compaction. KILLS=200 makes a long run.

import { expect, test } from "./harness.js";

const KILLS = Number(process.env.KILLS ?? 4);
const SEED = Number(process.env.SEED ?? 1);
/** Enough data for a snapshot to take several transactions, rewritten fast enough for one to be under way often. */
const SHAPE = { slots: 100, bytes: 40_000 };

/** Step n counts itself, rewrites a slot and moves a coin: by a transaction, or on odd steps by a script. */
async function write({ slots, bytes }) {
  const script = `
    redis.call('INCR', 'steps') redis.call('SET', KEYS[1], ARGV[1])
    redis.call('DECR', 'from') redis.call('INCR', 'to')`;
  const step = (n) => {
    const [key, value] = [`slot:${n % slots}`, `${n} `.repeat(bytes).slice(0, bytes)];
    const writes = [
      ["INCR", "steps"],
      ["SET", key, value],
      ["DECR", "from"],
      ["INCR", "to"],
    ];
    return db.pipeline(n % 2 ? [["EVAL", script, 1, key, value]] : [["MULTI"], ...writes, ["EXEC"]]);
  };
  let sent = Number(await db.call("GET", "steps"));
  // Several steps are in flight, so that commits are shared.
  for (let lane = 0; lane < 6; lane++) {
    (async () => {
      for (;;) {
        const n = ++sent;
        const error = (await step(n)).find((reply) => reply instanceof Error);
        if (error) throw error;
        acknowledged(n);
      }
    })();
  }
}

/** How many steps were kept, and whatever is not as exactly those steps would leave it. */
async function audit({ slots, bytes }) {
  const [steps, from, to] = (await db.call("MGET", "steps", "from", "to")).map(Number);
  const wrong = from === -steps && to === steps ? [] : [`${steps} steps moved ${from} to ${to}`];
  for (let n = Math.max(1, steps - slots + 1); n <= steps; n++) {
    if ((await db.call("GET", `slot:${n % slots}`)) !== `${n} `.repeat(bytes).slice(0, bytes)) wrong.push(`step ${n}`);
  }
  return { steps, wrong };
}

/** Whether the store has slices of a snapshot that its head does not name yet. */
const wasCompacting = () =>
  new Promise((resolve) => {
    indexedDB.open("glasskey:victim").onsuccess = ({ target: { result: database } }) => {
      const store = database.transaction("chunks").objectStore("chunks");
      store.get(1).onsuccess = ({ target: { result: head } }) => {
        const end = Number(new DataView(head.buffer).getBigUint64(18, true));
        store.count(IDBKeyRange.bound(end, 2 ** 48 - 1)).onsuccess = ({ target }) => {
          database.close();
          resolve(target.result > 0);
        };
      };
    };
  });

test("a killed browser loses no acknowledged write, and leaves nothing half done", async ({ launch, site }) => {
  test.setTimeout(KILLS * 30_000);
  let [random, acknowledged, compacting] = [SEED, 0, 0];
  for (let kills = 0; ; kills++) {
    const browser = await launch({ whole: true });
    const page = await browser.newPage();
    await page.goto(`${site}blank.html`);
    if (kills > 0 && (await page.evaluate(wasCompacting))) compacting++;
    await page.evaluate(async () => {
      globalThis.db = await (await import("./glasskey.js")).open({ name: "victim" });
    });
    const { steps, wrong } = await page.evaluate(audit, SHAPE);
    expect(wrong, `after kill ${kills}`).toEqual([]);
    expect(steps, `after kill ${kills}`).toBeGreaterThanOrEqual(acknowledged);
    if (kills === KILLS) break;

    const devtools = await browser.browser().newBrowserCDPSession();
    await page.exposeFunction("acknowledged", (n) => {
      acknowledged = Math.max(acknowledged, n);
    });
    await page.evaluate(write, SHAPE);
    await expect.poll(() => acknowledged, { intervals: [10] }).toBeGreaterThan(steps);
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    random = (random * 48271) % 2147483647;
    await new Promise((resolve) => setTimeout(resolve, random % 1200));
    const closed = new Promise((resolve) => browser.once("close", resolve));
    // The browser leads a process group of its own, so this ends all of its processes at one stroke.
    process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await closed;
  }
  console.log(`${KILLS} kills, ${compacting} of them during a compaction; ${acknowledged} writes acknowledged`);
});

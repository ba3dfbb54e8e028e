// How soon each drawing of a huge value is painted, and whether playing it or flooding it holds up the page.

import { timePlayground } from "./playground.js";

async function fill() {
  await db.call("BF.RESERVE", "bloom", 0.01, 300_000);
  for (let first = 0; first < 1e6; first += 5e4) {
    const numbers = Array.from({ length: 5e4 }, (_, n) => first + n);
    const members = numbers.map((n) => `m${n}`);
    const spread = (n, step, size) => ((n * step) % 1) * size;
    await db.pipeline([
      ["ZADD", "zset", ...numbers.flatMap((n) => [(n * 7919) % 1e6, `m${n}`])],
      ["GEOADD", "geo", ...numbers.flatMap((n) => [100 + spread(n, 0.7548777, 20), 25 + spread(n, 0.5698403, 15), n])],
      ["RPUSH", "list", ...members],
      ["SADD", "set", ...members],
      ["SADD", "other", ...numbers.map((n) => `m${n + 5e5}`)],
      ["PFADD", "hll", ...members],
      ["BF.MADD", "bloom", ...members],
      ["ARSET", "array", first, ...numbers],
      ...numbers.map((n) => ["XADD", "stream", `${n + 1}-0`, "n", n]),
    ]);
  }
  await db.call("XGROUP", "CREATE", "stream", "group", 0);
  await db.call("XREADGROUP", "GROUP", "group", "ann", "COUNT", 1e5, "STREAMS", "stream", ">");
  for (let at = 0; at < 64; at++) await db.call("SETRANGE", "bitmap", at << 20, "Uz0".repeat(349_525 >> (at % 5)));
  await db.call("SETBIT", "bitmap", 2 ** 29 - 1, 1);
}

/** The figure's title, the command that opens it, and one that another tab repeats. `#` is a number. */
const CASES = [
  ["Skiplist", "ZRANK zset m#", "ZINCRBY zset 1 m#"],
  ["Geo", "GEOSEARCH geo FROMMEMBER # BYRADIUS 9 km", "GEOADD geo 110 30 #"],
  ["Quicklist", "LINDEX list #", "LSET list 7 v#"],
  ["Hash table", "SISMEMBER set m#", "SADD set n#"],
  ["Set algebra", "SINTERCARD 2 set other LIMIT 1"],
  ["HyperLogLog", "PFADD hll n#", "PFADD hll o#"],
  ["Bloom", "BF.EXISTS bloom m#", "BF.ADD bloom n#"],
  ["Array", "ARGET array #", "ARSET array # v"],
  ["Stream", "XRANGE stream # + COUNT 3", "XADD stream * n #"],
  ["Bitmap", "SETBIT bitmap #00 1", "SETBIT bitmap #000 1"],
  ["String", "APPEND bitmap #", "SETRANGE bitmap # x"],
  ["Pub/Sub", "PUBLISH news #", "PUBLISH news #"],
];

async function flood(line) {
  for (let batch = 0; batch < 200; batch++) {
    await db.pipeline(Array.from({ length: 100 }, (_, n) => line.replace("#", batch * 100 + n).split(" ")));
  }
}

export const drawingTimes = () =>
  timePlayground(fill, async ({ page, cli, other, time, during }) => {
    const figure = (title) => page.getByRole("figure", { name: new RegExp(`^${title}`) });
    for (const [title, line, repeated] of CASES) {
      await during(`${title}: opening, playing${repeated ? " and 20,000 commands" : ""}`, async () => {
        for (let round = 1; round <= 5; round++) {
          await cli.run("SADD small 1");
          await figure("Intset").waitFor();
          await cli.input.fill(line.replace("#", round * 171_717));
          await time(`Enter to ${title}`, ["keydown", "figure h3", title], () => page.keyboard.press("Enter"));
        }
        for (const play of await figure(title).getByRole("button", { name: "Play", disabled: false }).all()) {
          await play.click();
          await page.waitForTimeout(3_000);
        }
        await cli.run(line.replace("#", 1));
        if (repeated) await other.evaluate(flood, repeated);
      });
    }
    await page.getByRole("button", { name: "Clients", exact: true }).click();
    await during("Clients: 20,000 commands", () => other.evaluate(flood, "INCRBY n #"));
  });

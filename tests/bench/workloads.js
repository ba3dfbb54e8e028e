// The workloads, on 100,000 keys or elements with 16-byte values. Runs in Node and in a browser.

const SIZE = 100_000;
const BATCH = 100;

/** The same scattered order on every run. */
const scatter = (n) => Math.imul(n + 1, 0x9e3779b1) >>> 0;
const key = (n) => `key:${scatter(n) % SIZE}`;
export const value = (n) => `v${String(n).padStart(15, "0")}`;
export const score = (n) => Math.imul(scatter(n) ^ (scatter(n) >>> 15), 0x85ebca6b) >>> 2;

const fill = (command) => ({ count: SIZE, command });
const strings = fill((n) => ["SET", `key:${n}`, value(n)]);
const list = fill((n) => ["LPUSH", "list", value(n)]);
const ranking = fill((n) => ["ZADD", "zset", score(n), value(n)]);
const RELEASE = "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) else return 0 end";
const hundredFrom = (n) => [scatter(n) % (SIZE - 100), (scatter(n) % (SIZE - 100)) + 99];

/** Each round empties the server, runs `setup` untimed, and times `count` commands. */
export const WORKLOADS = {
  SET: fill((n) => ["SET", key(n), value(n)]),
  GET: { setup: strings, ...fill((n) => ["GET", key(n)]) },
  INCR: fill((n) => ["INCR", key(n)]),
  LPUSH: list,
  RPOP: { setup: list, ...fill(() => ["RPOP", "list"]) },
  SADD: fill((n) => ["SADD", "set", value(n)]),
  HSET: fill((n) => ["HSET", "hash", key(n), value(n)]),
  "ZADD, random scores": ranking,
  "ZRANGE of 100": { setup: ranking, count: 10_000, command: (n) => ["ZRANGE", "zset", ...hundredFrom(n)] },
  "LRANGE of 100": { setup: list, count: 10_000, command: () => ["LRANGE", "list", 0, 99] },
  SETBIT: fill((n) => ["SETBIT", "bits", scatter(n) % 2 ** 23, 1]),
  "BITCOUNT of 1 MB": {
    setup: { count: 1, command: () => ["SET", "bits", "glasskey".repeat(2 ** 17)] },
    count: 1_000,
    command: () => ["BITCOUNT", "bits"],
  },
  PFADD: fill((n) => ["PFADD", "visitors", value(n)]),
  XADD: fill((n) => ["XADD", "stream", `${n + 1}-0`, "field", value(n)]),
  "EVAL, compare-and-delete": { setup: strings, ...fill((n) => ["EVAL", RELEASE, 1, `key:${n}`, value(n - (n % 2))]) },
};

const encoder = new TextEncoder();

export function resp(commands) {
  const bulk = (word) => `$${String(word).length}\r\n${word}\r\n`;
  return encoder.encode(commands.map((words) => `*${words.length}\r\n${words.map(bulk).join("")}`).join(""));
}

/** The commands as raw RESP, in batches of 100. */
export function* batches({ count, command }) {
  for (let first = 0; first < count; first += BATCH) {
    yield resp(Array.from({ length: Math.min(BATCH, count - first) }, (_, n) => command(first + n)));
  }
}

function digest(pieces) {
  let [length, hash] = [0, 0];
  for (const piece of pieces) {
    length += piece.length;
    for (let at = 0; at < piece.length; at++) hash = (Math.imul(hash, 31) + piece[at]) | 0;
  }
  return `${length} bytes, hash ${hash}`;
}

/**
 * Times a workload on each server in turn, round after round, and keeps each one's best rate. A server has
 * `exchange(batch, commands)`, which resolves to its reply's pieces, and `seconds()`. All must reply alike.
 */
export async function race(servers, workload, rounds = 5) {
  const timed = [...batches(workload)];
  const setup = workload.setup ? [...batches(workload.setup)] : [];
  const rates = {};
  let expected;
  for (let round = 0; round < rounds; round++) {
    for (const [name, server] of Object.entries(servers)) {
      await server.exchange(resp([["FLUSHALL", "SYNC"]]), 1);
      for (const batch of setup) await server.exchange(batch, Math.min(BATCH, workload.setup.count));
      const replies = [];
      const start = await server.seconds();
      for (const batch of timed) replies.push(await server.exchange(batch, BATCH));
      rates[name] = Math.max(rates[name] ?? 0, workload.count / ((await server.seconds()) - start));
      const got = digest(replies.flat());
      expected ??= got;
      if (got !== expected) throw new Error(`${name} replied ${got}, and not ${expected}`);
    }
  }
  return rates;
}

export async function raceAll(servers, rounds) {
  const rates = {};
  for (const [name, workload] of Object.entries(WORKLOADS)) rates[name] = await race(servers, workload, rounds);
  return rates;
}

/** Glasskey through its public `connect`. */
export function glasskeyServer(db) {
  let deliver;
  const wire = db.connect((bytes) => deliver([bytes]));
  return {
    seconds: () => performance.now() / 1000,
    exchange: (batch) =>
      new Promise((resolve) => {
        deliver = resolve;
        wire.send(batch);
      }),
  };
}

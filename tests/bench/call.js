// One awaited `db.call` at a time on the calling thread, against ioredis-mock.

import { deepStrictEqual } from "node:assert";
import { open } from "glasskey";
import RedisMock from "ioredis-mock";
import { rateTable } from "./tables.js";
import { WORKLOADS } from "./workloads.js";

const ROUNDS = 5;
/** A round ends after this many milliseconds, since the mock would take hours over some workloads. */
const PATIENCE = 500;

const commandsOf = ({ count, command }, first = 0) => Array.from({ length: count }, (_, n) => command(first + n));

/** The same elements in few commands, since the mock copies a collection for each. */
function merged(commands) {
  const [name, key] = commands[0];
  if (!["LPUSH", "SADD", "HSET", "ZADD"].includes(name)) return commands;
  return Array.from({ length: commands.length / 20_000 }, (_, part) => [
    name,
    key,
    ...commands.slice(part * 20_000, (part + 1) * 20_000).flatMap((words) => words.slice(2)),
  ]);
}

/** What to run first, and what to time. A collection has its full size from the start, as the mock cannot grow it. */
function plan(name, isCollection) {
  const workload = WORKLOADS[name];
  if (!isCollection) return [workload.setup ? commandsOf(workload.setup) : [], commandsOf(workload)];
  const timed = commandsOf({ ...workload, count: Math.min(workload.count, 20_000) }, workload.count);
  return [merged(commandsOf(workload.setup ?? workload)), timed];
}

/** The replies that came in time, and how many a second. */
async function round(call, commands) {
  const replies = [];
  const start = performance.now();
  for (let next = 1; replies.length < commands.length; ) {
    replies.push(await call(commands[replies.length]));
    if (replies.length < next) continue;
    if (performance.now() - start > PATIENCE) break;
    next *= 2;
  }
  return { replies, rate: (replies.length / (performance.now() - start)) * 1000 };
}

async function race(callers, names, isCollection) {
  const rates = {};
  for (const name of names) {
    const [setup, timed] = plan(name, isCollection);
    let expected;
    rates[name] = {};
    for (const [caller, call] of Array(ROUNDS).fill(Object.entries(callers)).flat()) {
      for (const words of [["FLUSHALL"], ...setup]) await call(words);
      const { replies, rate } = await round(call, timed);
      rates[name][caller] = Math.max(rates[name][caller] ?? 0, rate);
      expected ??= replies;
      deepStrictEqual(replies.slice(0, expected.length), expected.slice(0, replies.length), `${caller} on ${name}`);
    }
  }
  return rates;
}

export async function callRates() {
  const [db, mock] = [await open(), new RedisMock()];
  const callers = {
    glasskey: (words) => db.call(...words),
    mock: ([name, ...words]) => mock[name.toLowerCase()](...words),
  };
  const peers = { mock: "ioredis-mock" };
  const collections = ["LPUSH", "RPOP", "SADD", "HSET", "ZADD, random scores", "ZRANGE of 100", "LRANGE of 100"];
  rateTable("Awaited calls a second in Node", peers, await race(callers, ["SET", "GET", "INCR"], false));
  rateTable("The same on a collection of 100,000", peers, await race(callers, collections, true));
}

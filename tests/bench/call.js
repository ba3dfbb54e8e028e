// `db.call` on the calling thread, against ioredis-mock.

import { open } from "glasskey";
import RedisMock from "ioredis-mock";
import { rateTable } from "./tables.js";
import { WORKLOADS } from "./workloads.js";

export async function callRates() {
  const [db, mock] = [await open(), new RedisMock()];
  const callers = {
    glasskey: (words) => db.call(...words),
    mock: ([name, ...words]) => mock[name.toLowerCase()](...words),
  };
  const rates = {};
  for (const name of ["SET", "GET"]) {
    const commands = Array.from({ length: 100_000 }, (_, n) => WORKLOADS[name].command(n));
    rates[name] = {};
    for (const [caller, call] of Array(5).fill(Object.entries(callers)).flat()) {
      const start = performance.now();
      for (const words of commands) await call(words);
      rates[name][caller] = Math.max(rates[name][caller] ?? 0, (commands.length / (performance.now() - start)) * 1000);
    }
  }
  rateTable("Awaited calls a second in Node", { mock: "ioredis-mock" }, rates);
}

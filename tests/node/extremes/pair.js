// The shipped wasm and a real server, side by side.

import { open } from "glasskey";
import { decode, encode } from "../../bench/commands/wire.js";
import { socketServer } from "../../bench/socket.js";
import { glasskeyServer } from "../../bench/workloads.js";
import { startRedis } from "../servers.js";

const PATIENCE = 20_000;
const split = (command) => (Array.isArray(command) ? command : command.split(" "));

/** Resolves to the replies, with errors and numbers as they were written. */
export async function play(server, ...commands) {
  return decode(await server.exchange(encode(commands.map(split)), commands.length), true);
}

export async function startOurs(t, options) {
  const db = await open({ dataLimit: 64 << 20, ...options });
  t.after(() => db.close());
  return { ...glasskeyServer(db), db };
}

/** It has a bound on its memory, and fails the test if it falls silent. */
export async function startReal(t, maxmemory = "256mb") {
  const { port, stop } = await startRedis("--maxmemory", maxmemory, "--enable-debug-command", "yes");
  const socket = await socketServer(port);
  t.after(() => {
    socket.close();
    stop();
  });
  const exchange = (batch, count) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Redis is silent after ${batch.subarray(0, 600)}`)), PATIENCE);
      socket.exchange(batch, count).then((pieces) => resolve(pieces, clearTimeout(timer)));
    });
  return { port, exchange };
}

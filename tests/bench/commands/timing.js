// Times a case on several servers, which take turns.

import { ask, decode, encode } from "./wire.js";

const BATCH = 100;
/** The engine pauses a connection whose replies pile up, so a batch holds no more than this. */
const BATCH_BYTES = 1 << 20;
/** How long the engine should take over a round. */
const ROUND_SECONDS = 0.002;

const length = (pieces) => pieces.reduce((sum, piece) => sum + piece.length, 0);

/** How many steps make a round and a batch, and the bytes that a step sends and receives. */
export async function measureOut(server, subject) {
  const trials = Math.min(subject.most, 3);
  await subject.prepare(server, trials);
  let [quickest, bytes] = [Infinity, 0];
  for (const step of await subject.steps(server, trials)) {
    const [request, start] = [encode(step), performance.now()];
    const reply = await server.exchange(request, step.length);
    quickest = Math.min(quickest, (performance.now() - start) / 1000);
    bytes = Math.max(bytes, request.length + length(reply));
  }
  const within = (most, wanted) => Math.max(1, Math.min(most, Math.floor(wanted)));
  return { count: within(subject.most, ROUND_SECONDS / quickest), batch: within(BATCH, BATCH_BYTES / bytes), bytes };
}

/** A case on one server. `seconds` is the best time for a step so far, and `replies` are the first round's. */
export class Runner {
  seconds = Infinity;

  constructor(server, subject, { count, batch }) {
    Object.assign(this, { server, subject, count, batch });
  }

  /** Throws a `Refusal` if any reply of the first round is an error. */
  async round() {
    const { server, subject, count, batch } = this;
    if (server.prepared !== subject || !subject.keepsState) await subject.prepare(server, count);
    server.prepared = subject;
    if (!this.batches) {
      const steps = await subject.steps(server, count);
      this.batches = [];
      while (steps.length) {
        const commands = steps.splice(0, batch).flat();
        this.batches.push([encode(commands), commands.length]);
      }
    }
    const pieces = [];
    const [cpu, start] = [process.cpuUsage(), await server.seconds()];
    for (const [bytes, commands] of this.batches) pieces.push(await server.exchange(bytes, commands));
    const [end, { user, system }] = [await server.seconds(), process.cpuUsage(cpu)];
    // The wall clock counts other programs' turns, and this process's CPU counts V8's other threads.
    const seconds = Math.min(end - start, server.isApart ? Infinity : (user + system) / 1e6);
    this.seconds = Math.min(this.seconds, seconds / count);
    this.replies ??= decode(pieces.flat());
  }
}

export async function takeTurns(runners, rounds) {
  for (let round = 0; round < rounds; round++) for (const runner of runners) await runner.round();
}

/** Native Redis, timed by the CPU that it has used. The socket counts one RESP2 reply to a command, and no pushes. */
export function byCpu(socket) {
  const exchange = (...request) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error("Redis's replies cannot be counted")), 10_000);
      socket
        .exchange(...request)
        .then(resolve)
        .finally(() => clearTimeout(timer));
    });
  const server = { ...socket, exchange };
  const seconds = async () => {
    const [text] = await ask(server, "INFO cpu");
    return [...text.matchAll(/^used_cpu_(?:sys|user):(.*)/gm)].reduce((sum, [, used]) => sum + Number(used), 0);
  };
  return { ...server, seconds, isApart: true };
}

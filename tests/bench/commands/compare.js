// A case against the first peer that can run it, with the replies checked.

import { isDeepStrictEqual } from "node:util";
import { measureOut, Runner, takeTurns } from "./timing.js";
import { Refusal } from "./wire.js";

const ROUNDS = 4;
/** A result that is this near to a loss gets more rounds, for both servers. */
const CLOSE = 1.3;
/** Replies that hold times, or our own sizes or words. */
const OUR_OWN = /^XINFO STREAM key FULL|^MEMORY USAGE| HELP/;

/** Whether two servers that hold the same data must reply the same. Without keys, a reply describes the server. */
const isComparable = ({ group, tips, keyFlags }) =>
  !tips.includes("nondeterministic_output") && (keyFlags.length > 0 || /generic|pubsub|transactions|lua/.test(group));

function agree(row, ...runners) {
  const sorted = (reply) => (Array.isArray(reply) ? reply.flat(Infinity).sort() : reply);
  const anyOrder = row.tips.includes("nondeterministic_output_order") || row.name.endsWith("channels");
  return isDeepStrictEqual(...runners.map(({ replies }) => (anyOrder ? replies.map(sorted) : replies)));
}

/** A runner that has played one round, unless the server lacks the command or the form. */
async function started(...words) {
  const runner = new Runner(...words);
  try {
    await runner.round();
    return runner;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** `{label, row, peer, ours, theirs, checked}`, with seconds for a step. `peer` is missing if neither has the form. */
export async function compare({ glasskey, valkey, redis }, subject, rounds = ROUNDS) {
  const { label, row } = subject;
  const shape = await measureOut(glasskey, subject);
  const ours = new Runner(glasskey, subject, shape);
  await ours.round();
  const theirs = (await started(valkey, subject, shape)) ?? (await started(redis, subject, shape));
  const checked =
    theirs &&
    isComparable(row) &&
    !OUR_OWN.test(label) &&
    (agree(row, ours, theirs) || (await askRedis(redis, ours, shape)));
  const runners = theirs ? [ours, theirs] : [ours];
  await takeTurns(runners, rounds - 1);
  if (theirs?.server === valkey && theirs.seconds < ours.seconds * CLOSE) await takeTurns(runners, 2 * rounds);
  const peer = theirs && (theirs.server === valkey ? "valkey" : "redis");
  return { label, row, peer, ours: ours.seconds, theirs: theirs?.seconds, checked };
}

/** Where Valkey replies otherwise, Redis decides. False if its own replies vary from run to run. */
async function askRedis(redis, ours, shape) {
  const { subject } = ours;
  // The socket cannot count pushes.
  const first = subject.row.group !== "pubsub" && (await started(redis, subject, shape));
  if (first && agree(subject.row, ours, first)) return true;
  await new Promise((resolve) => setTimeout(resolve, 5));
  redis.prepared = undefined;
  const second = first && (await started(redis, subject, shape));
  if (first && second && !agree(subject.row, first, second)) return false;
  const show = (runner) => JSON.stringify(runner?.replies?.[0])?.slice(0, 300);
  process.exitCode = 1;
  console.error(
    `${subject.label}: the replies differ from Redis's. The first is ${show(ours)}, and its ${show(first)}`,
  );
  return false;
}

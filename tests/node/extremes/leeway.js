// What real Redis must be spared, and what it leaves unspecified in a reply.

import { isDeepStrictEqual } from "node:util";

const after = (words, token) => words[words.indexOf(token) + 1];

/**
 * Whether a real server cannot be asked: it lacks the command, would dial or allocate without bound, or would answer by
 * its own clock or state.
 */
export function isOursAlone({ name, group }, words) {
  if (/rand/.test(name)) return words[2] < -1e6 && words[2] !== String(-(2n ** 63n));
  if (name === "xadd") return words.includes("*");
  if (name === "xautoclaim" && after(words, "COUNT") > 1e6 && after(words, "COUNT") < 2 ** 60) return true;
  const idle = /^x(auto)?claim/.test(name) ? words[4] : after(words, name === "xpending" ? "IDLE" : "CLAIM");
  if ((idle > 0 && idle < 1e6) || /^(WAITAOF|CLIENT TRACKING ON REDIRECT) \d{1,3}\b/.test(words.join(" "))) return true;
  return /^(module|bf|redis-cell)$/.test(group) || /^(migrate|replicaof|slaveof|failover|psync|lolwut)$/.test(name);
}

export const isError = (reply) => typeof reply === "string" && /^-[A-Z]/.test(reply);

/** The two servers' clocks are apart by less than this, in milliseconds. */
const SKEW = 60_000n;

/** Equal, but for integers that are nearly so. */
export function isNear(ours, real) {
  if (Array.isArray(ours)) return ours.length === real?.length && ours.every((item, at) => isNear(item, real[at]));
  if (![ours, real].every((reply) => /^:\d+$/.test(reply))) return ours === real;
  const gap = BigInt(ours.slice(1)) - BigInt(real.slice(1));
  return -SKEW < gap && gap < SKEW;
}

const shape = (reply) => (Array.isArray(reply) ? reply.map(shape) : reply === null);
const sorted = (reply) => (Array.isArray(reply) ? reply.flat(Infinity).sort() : reply);

export function agree({ name, tips, keyFlags }, { isLarge }, ours, real) {
  if (isError(ours) || isError(real)) return ours === real;
  if (keyFlags.length === 0 || name === "memory|usage" || (isLarge && /^[hsz]scan$/.test(name))) return true;
  if (/rand|^spop/.test(name)) return isDeepStrictEqual(shape(ours), shape(real));
  if (/^(xinfo|xpending|xreadgroup|hp?ttl)/.test(name)) return isNear(ours, real);
  const isScrambled = isLarge && tips.includes("nondeterministic_output_order");
  return isScrambled ? isDeepStrictEqual(sorted(ours), sorted(real)) : isDeepStrictEqual(ours, real);
}

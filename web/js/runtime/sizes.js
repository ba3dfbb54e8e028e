// How much each workspace has stored. IndexedDB tells a value's size only by reading it, so each chunk is read once,
// a few at a time, and only while somebody is asking.

import { dataKeys, inStore, JOURNAL, OWNER, result } from "./idb.js";

/** A snapshot's chunks are large, and a journal's mostly tiny. */
const SNAPSHOT_PAGE = 8;
const JOURNAL_PAGE = 256;
/** Measuring stops when nobody has asked for this many milliseconds. */
const INTEREST = 3_000;

/** @typedef {{ epoch?: unknown, chunks: Map<number, number>, total?: number | null, busy?: boolean, asked: number }} Tally */

/** @type {Map<string, Tally>} */
const tallies = new Map();

/** @param {string[]} names The workspaces that still exist. */
export function forgetAllBut(names) {
  for (const name of tallies.keys()) if (!names.includes(name)) tallies.delete(name);
}

/**
 * The last size known, in bytes: undefined if there is none yet, and null if the store cannot be read. Asking
 * measures again.
 * @param {string} name
 */
export function sizeOf(name) {
  /** @type {Tally} */
  const tally = tallies.get(name) ?? { chunks: new Map(), asked: 0 };
  tallies.set(name, tally);
  tally.asked = Date.now();
  if (!tally.busy) measure(name, tally);
  return tally.total;
}

/**
 * @param {string} name
 * @param {Tally} tally
 */
async function measure(name, tally) {
  tally.busy = true;
  try {
    const [epoch, keys] = await inStore(name, "readonly", (chunks) =>
      Promise.all([result(chunks.get(OWNER)), dataKeys(chunks)]),
    );
    // Under another owner, the same keys may be those of a store that was deleted and made anew.
    const known = epoch === tally.epoch ? tally.chunks : new Map();
    tally.epoch = epoch;
    tally.chunks = new Map(keys.filter((key) => known.has(key)).map((key) => [key, known.get(key)]));
    const unread = keys.filter((key) => !known.has(key));
    while (unread[0] !== undefined) {
      if (Date.now() - tally.asked > INTEREST) return;
      const page = unread.splice(0, unread[0] < JOURNAL ? SNAPSHOT_PAGE : JOURNAL_PAGE);
      await inStore(name, "readonly", (chunks) =>
        Promise.all(page.map(async (key) => tally.chunks.set(key, (await result(chunks.get(key)))?.byteLength ?? 0))),
      );
    }
    tally.total = [...tally.chunks.values()].reduce((sum, size) => sum + size, 0);
  } catch {
    tally.total = null;
  } finally {
    tally.busy = false;
  }
}

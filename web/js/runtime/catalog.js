// The origin's saved workspaces, for the workspace menu (web/ui/src/spaces/catalog.rs). IndexedDB's own list of
// databases is the truth about which exist.

import { dataKeys, drop, EXAMPLES, inStore, inTime, OWNER, stored } from "./idb.js";
import { forgetAllBut, sizeOf } from "./sizes.js";
import { evict } from "./tabs.js";
import { abandon, finish, remove, reserve, sweep, unfinished } from "./unfinished.js";

const DEFAULT = "default";
const REMEMBERED = "glasskey.workspace";

let hasAsked = false;

/** @type {string | undefined} */
let current;
addEventListener("focus", () => current !== undefined && catalog.remember(current));

async function names() {
  // A name is in the ledger before it has a store, and until after it has lost it.
  const [before, all, after] = [await unfinished(), await stored(), await unfinished()];
  for (const name of after) sweep(name).catch(() => {});
  const listed = all.filter((name) => !name.startsWith(EXAMPLES) && !before.includes(name) && !after.includes(name));
  return listed.sort(new Intl.Collator(undefined, { numeric: true }).compare);
}

/**
 * Differs after any commit, as each adds a chunk under a new key.
 * @param {IDBObjectStore} chunks
 */
const stampOf = async (chunks) => (await dataKeys(chunks)).join();

export const catalog = {
  reserve,
  finish,
  abandon,
  remove,

  /** The workspaces with their sizes, and what the browser says of the origin's storage: nothing, on plain http. */
  async survey() {
    const [listed, estimate, persisted] = await Promise.all([
      names(),
      navigator.storage?.estimate?.().catch(() => {}),
      navigator.storage?.persisted(),
    ]);
    forgetAllBut(listed);
    const workspaces = listed.map((name) => {
      const size = sizeOf(name);
      return { name, size, measuring: size === undefined };
    });
    return { workspaces, usage: estimate?.usage, quota: estimate?.quota, persisted };
  },

  /**
   * The workspace to open when none is chosen: this tab's, or else the last one used. One that has been deleted is not
   * made again.
   */
  async starting() {
    try {
      const wanted = [sessionStorage, localStorage].flatMap((storage) => storage.getItem(REMEMBERED) ?? []);
      if (wanted.length === 0) return DEFAULT;
      const listed = await inTime(names(), wanted).catch(() => wanted);
      return [...wanted, DEFAULT].find((name) => listed.includes(name)) ?? listed[0] ?? DEFAULT;
    } catch {
      return DEFAULT;
    }
  },

  /**
   * Makes it the workspace that this tab reloads, and that a new tab opens.
   * @param {string} name
   */
  remember(name) {
    current = name;
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(REMEMBERED, name);
    } catch {
      // Storage is denied or full, and the next visit starts from the default.
    }
  },

  /** @param {string} name */
  stamp: (name) => inStore(name, "readonly", stampOf),

  /**
   * Deletes a workspace that has been copied to `successor`, unless it has been written to since `stamp`.
   * @param {string} name
   * @param {string} stamp
   * @param {string} successor
   */
  async retire(name, stamp, successor) {
    await evict(name, successor);
    const unchanged = await inStore(name, "readwrite", async (chunks) => {
      if ((await stampOf(chunks)) !== stamp) return false;
      // With its epoch gone, an owner that slept through the news can commit nothing before the deletion.
      chunks.delete(OWNER);
      return true;
    });
    if (unchanged) await drop(name);
    return unchanged;
  },

  /**
   * Asks the browser never to evict the origin's data. Firefox prompts, so only `insist` asks a second time.
   * @param {boolean} insist
   */
  async persist(insist) {
    if (hasAsked && !insist) return false;
    hasAsked = true;
    return navigator.storage?.persist().catch(() => false);
  },
};

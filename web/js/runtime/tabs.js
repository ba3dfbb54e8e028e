// Makes every page on a named workspace a client of one engine.

import { DISK } from "./page-disk.js";
import { openLine } from "./port.js";
import { Member, newsOf } from "./tabs-member.js";
import { Presence } from "./tabs-presence.js";

/** @import { Dial, Line, Message, Open } from "./port.js" */

/** @type {Map<string, Member>} This page's, by the workspace's name. */
const members = new Map();

/**
 * Opens a line to the workspace's engine, wherever that is. Requests may be posted once a `storage` event has come.
 * The line is lost when the owner changes, and ends with `{ evicted }` if this page must not open another.
 * @param {Open} open
 * @param {(event: Message) => void} onEvent
 * @param {Dial} [dial] Starts the engine, if that falls to this page.
 * @returns {Line}
 */
export function attach(open, onEvent, dial = openLine) {
  const { name } = open;
  if (name === undefined || open[DISK]?.denied !== undefined) return dial(open, onEvent);
  const member = members.get(name) ?? new Member(name, () => members.delete(name));
  members.set(name, member);
  return member.attach(open, onEvent, dial);
}

/**
 * In English.
 * @param {import("./tabs-member.js").Eviction} eviction
 */
export function explain(eviction) {
  if (eviction === "outdated") return "a newer version of Glasskey has this workspace open; reload this page";
  return `the workspace was ${eviction === "deleted" ? eviction : `renamed "${eviction.renamed.to}"`}`;
}

/**
 * Tells every page that has a workspace open, this one too, that it is being deleted or renamed. Resolves once all
 * that are awake have let go of it, so that its store can be deleted without one of them making it anew.
 * @param {string} name
 * @param {string} [renamedTo]
 * @returns {Promise<void>}
 */
export function evict(name, renamedTo) {
  const news = newsOf(name);
  // Like the card, this is read by every version.
  const tell = () => news.postMessage(renamedTo === undefined ? "deleted" : { renamed: { to: renamedTo } });
  tell();
  return new Promise((resolve) => {
    const onlooker = () => ({ owns: false, detail: { term: 0, channels: [], leaving: true } });
    const presence = new Presence(name, onlooker, (card) => {
      if (card?.call && !card.detail?.leaving) tell();
      if (!presence.isComplete || presence.present().some(({ owns, detail }) => owns || !detail?.leaving)) return;
      presence.close();
      news.close();
      resolve();
    });
  });
}

// A page's place among those that have one workspace open: it owns the engine, or is a guest, or waits for an owner.
//
// Every page applies the same rules to the same cards, so there is no vote. An owner stays one; of two, the later term
// wins; with none, the longest-standing page starts a term. If pages disagree for a moment, the store's epoch still
// lets only one of them write.

import { TabLine } from "./tabs-line.js";
import { OWNER_CHANGED, Ownership } from "./tabs-owner.js";
import { Presence } from "./tabs-presence.js";
import { VERSION } from "./version.js";

/** @import { Dial, Message, Open } from "./port.js" */
/** @import { Card, Detail } from "./tabs-presence.js" */

/**
 * Why a page may not go on using a workspace: `Eviction` in protocol/src/message.rs.
 * @typedef {"outdated" | "deleted" | { renamed: { to: string } }} Eviction
 */

/** How many milliseconds an owner that is being closed or frozen gives its worker to answer the guests. */
const PARTING_GRACE = 40;

/** @param {string} name */
export const newsOf = (name) => new BroadcastChannel(`glasskey-news:${name}`);

export class Member {
  #name;
  #onClosed;
  #news;
  /** @type {Presence | undefined} None while the page is frozen or in the back-forward cache. */
  #presence;
  /** @type {Set<TabLine>} */
  #lines = new Set();
  #lastChannel = 0;
  /** @type {Ownership | undefined} */
  #ownership;
  /** The term whose engine the lines use, and the latest that has been heard of. */
  #term = 0;
  #latestTerm = 0;
  #busy = false;
  #leaving = false;
  /** @type {Detail["lost"]} */
  #lost;
  /** @type {Eviction | undefined} */
  #eviction;
  #shown = "";
  #reviewing = false;
  #closed = new AbortController();

  /**
   * @param {string} name
   * @param {() => void} onClosed
   */
  constructor(name, onClosed) {
    this.#name = name;
    this.#onClosed = onClosed;
    // It stays open while the page sleeps, so that a page that wakes does not bring a deleted workspace back.
    this.#news = newsOf(name);
    this.#news.onmessage = ({ data }) => this.#evict(data);
    this.#wake();
    if (!("document" in globalThis)) return;
    const options = { signal: this.#closed.signal };
    addEventListener("pagehide", () => this.#sleep(), options);
    addEventListener("pageshow", () => this.#wake(), options);
    document.addEventListener("freeze", () => this.#freeze(), options);
    document.addEventListener("resume", () => this.#wake(), options);
  }

  /**
   * @param {Open} open
   * @param {(event: Message) => void} onEvent
   * @param {Dial} dial
   */
  attach(open, onEvent, dial) {
    const line = new TabLine(open, onEvent, dial, this);
    this.#lines.add(line);
    this.review();
    return line;
  }

  stop() {
    if (this.#ownership) this.#ownership.stop();
    else this.#presence?.show({ detail: { ...this.#describe().detail, stop: true } });
  }

  /** Acts on whatever has changed, though never from within a call: a line's user may be told things. */
  review() {
    if (this.#reviewing) return;
    this.#reviewing = true;
    queueMicrotask(() => {
      this.#reviewing = false;
      if (!this.#closed.signal.aborted) this.#settle();
    });
  }

  #wake() {
    this.#presence ??= new Presence(
      this.#name,
      () => this.#describe(),
      (card) => this.#hear(card),
    );
    this.#presence.onBroadcast = undefined;
  }

  /** A page on its own keeps its engine, and its transactions and statistics, unless another comes meanwhile. */
  #freeze() {
    if (this.#presence?.remembered().length === 0) this.#presence.onBroadcast = () => this.#sleep(true);
    else this.#sleep();
  }

  #sleep(hasCompany = Boolean(this.#presence?.remembered().length)) {
    const presence = this.#presence;
    if (!presence) return;
    if (this.#ownership && this.#guestChannels(presence).length > 0) {
      this.#leaving = true;
      presence.show();
      // The worker runs only as long as this handler does.
      for (const until = performance.now() + PARTING_GRACE; performance.now() < until; );
    }
    // A worker that froze in a transaction would keep the next owner out of the store.
    this.#ownership?.abandon(hasCompany);
    this.#presence = undefined;
    presence.close();
    this.#settle();
  }

  /** @param {Eviction} eviction */
  #evict(eviction) {
    this.#eviction ??= eviction;
    this.review();
  }

  /** @param {Card} [card] */
  #hear(card) {
    if (card && card.version > VERSION) this.#evict("outdated");
    const detail = card?.detail;
    this.#latestTerm = Math.max(this.#latestTerm, detail?.term ?? 0);
    if (detail?.stop && detail.term === this.#term) this.#ownership?.stop();
    if (detail?.lost?.term === this.#term) this.#lost = detail.lost;
    this.review();
  }

  #channels() {
    return [...this.#lines].flatMap((line) => line.channel ?? []);
  }

  /** @param {Presence} presence */
  #guestChannels(presence) {
    return presence.remembered().flatMap(({ detail }) => (detail?.term === this.#term ? detail.channels : []));
  }

  /** @returns {{ owns: boolean, detail: Detail }} */
  #describe() {
    const leaving = this.#leaving || this.#eviction !== undefined;
    const detail = { term: this.#term, channels: this.#channels(), leaving, busy: this.#busy, lost: this.#lost };
    return { owns: this.#ownership !== undefined, detail };
  }

  #settle() {
    const presence = this.#presence;
    const cards = presence?.present() ?? [];
    const owner = latestOwner(cards);
    if (presence && owner && this.#ownership && outranks(owner, { term: this.#term, id: presence.id }))
      this.#ownership.abandon();
    if (this.#ownership?.ending) this.#endOwnership(this.#ownership);
    if (!this.#ownership && this.#term !== (owner?.term ?? 0)) this.#changeTerm(owner?.term ?? 0);
    this.#releaseLines(!this.#ownership && owner?.leaving === true);

    if (presence && !this.#eviction && this.#term === 0 && isNext(presence, cards)) this.#takeOwnership();
    if (presence && this.#ownership) this.#serveGuests(this.#ownership, presence);
    else if (presence && owner && !owner.leaving && !presence.isBehind) this.#route(presence);
    this.#setBusy(this.#ownership?.busy ?? owner?.busy ?? false);

    if (!this.#ownership && this.#lines.size === 0) return this.#close();
    const shown = this.#shown;
    this.#shown = JSON.stringify(this.#describe());
    if (this.#shown !== shown) presence?.show();
  }

  /** @param {Ownership} ownership */
  #endOwnership({ term, first, ending = OWNER_CHANGED }) {
    if (ending.shared === false) this.#lines.delete(first);
    this.#ownership = undefined;
    this.#leaving = false;
    // An engine that could not start here may well start in another page.
    this.#lost = { term, ...(ending.cause === "failed" ? OWNER_CHANGED : ending) };
    this.#changeTerm(0, ending);
  }

  /**
   * @param {number} term
   * @param {{ cause: string, message?: string }} why
   */
  #changeTerm(term, { cause, message } = this.#lost?.term === this.#term ? this.#lost : OWNER_CHANGED) {
    this.#term = term;
    for (const line of [...this.#lines]) if (line.isRouted) this.#end(line, { cause, message });
  }

  /**
   * @param {TabLine} line
   * @param {{ cause: string, message?: string }} lost
   */
  #end(line, lost) {
    this.#lines.delete(line);
    line.end(this.#eviction ? { evicted: this.#eviction } : { lost });
  }

  /** @param {boolean} ownerIsLeaving */
  #releaseLines(ownerIsLeaving) {
    const lines = [...this.#lines];
    for (const line of lines) if (this.#eviction || (ownerIsLeaving && line.isRouted)) line.leave();
    // The owner's last line ends only with the engine, so that whoever closed it finds the store free.
    if (this.#ownership && lines.every((line) => line.left && (line.closing || this.#eviction))) this.#leaving = true;
    else for (const line of lines) if (line.left && !this.#leaving) this.#end(line, OWNER_CHANGED);
  }

  #takeOwnership() {
    const [first] = this.#lines;
    if (!first) return;
    this.#term = this.#latestTerm = Math.max(this.#latestTerm + 1, Date.now());
    this.#ownership = new Ownership(this.#term, first, () => this.review());
  }

  /**
   * @param {Ownership} ownership
   * @param {Presence} presence
   */
  #serveGuests(ownership, presence) {
    if (!this.#leaving) this.#route(presence);
    const guests = this.#guestChannels(presence);
    ownership.serve([...this.#channels(), ...guests]);
    if (this.#leaving && guests.length === 0) ownership.close();
  }

  /** @param {Presence} presence */
  #route(presence) {
    for (const line of this.#lines) {
      if (line.isRouted || line.left) continue;
      line.useChannel(`glasskey-line:${presence.id}:${++this.#lastChannel}`);
      if (this.#busy) line.tell({ busy: true });
    }
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    if (busy === this.#busy) return;
    this.#busy = busy;
    for (const line of this.#lines) line.tell({ busy });
  }

  #close() {
    this.#closed.abort();
    this.#presence?.close();
    this.#news.close();
    this.#onClosed();
  }
}

/** @typedef {{ term: number, id: string }} Claim */

/**
 * @param {Claim} one
 * @param {Claim} other
 */
const outranks = (one, other) => (one.term === other.term ? one.id < other.id : one.term > other.term);

/**
 * The owner among the other pages of this version, if there is one.
 * @param {Card[]} cards
 */
function latestOwner(cards) {
  const owners = cards.flatMap(({ id, owns, detail }) => (owns && detail ? [{ id, ...detail }] : []));
  return owners.find((owner) => !owners.some((other) => outranks(other, owner)));
}

/**
 * Whether it falls to this page to start an engine. An owner of an older version is first given time to finish.
 * @param {Presence} presence
 * @param {Card[]} cards
 */
function isNext(presence, cards) {
  return (
    presence.isComplete &&
    !cards.some(({ id, owns, detail }) => owns || (detail && !detail.leaving && id < presence.id))
  );
}

// Who else has a workspace open. Pages show each other a card several times a second, and one that falls silent is
// absent. Only pages answer, never their workers, which may be in a long script.
//
// Web Locks decide nothing. Where they exist they cut two waits short: for the answer of a page that is not there, and
// for the silence of one that has crashed.

import { VERSION } from "./version.js";

/**
 * The handshake. Every version reads the cards of every other, so only `detail` may ever change its shape.
 * @typedef {object} Card
 * @property {string} id Sorts the longest-standing page first.
 * @property {number} version
 * @property {boolean} owns Whether its engine may be using the store.
 * @property {boolean} [call] Asks everyone to show theirs at once.
 * @property {boolean} [gone] It is the page's last.
 * @property {Detail} [detail] Read only by pages of the same version.
 */

/**
 * @typedef {object} Detail
 * @property {number} term Names the owner's spell with one engine; a guest gives its owner's. 0 for none.
 * @property {string[]} channels Those on which it wants that engine to serve it.
 * @property {boolean} [leaving] It is about to go, and must not be chosen.
 * @property {boolean} [busy] Its worker has been at one thing for long.
 * @property {boolean} [stop] A guest asks for that worker to be stopped.
 * @property {{ term: number, cause: string, message?: string }} [lost] Why its last term ended.
 */

/** All in milliseconds. */
const BEAT = 250;
/** After this much silence a page is passed over as owner. */
const ABSENT = 1_400;
/** After this much its connections are dropped. It is longer, since nobody is kept waiting meanwhile. */
const FORGOTTEN = 3_000;
/** A hidden page gets a timer a second. No beat counts for more, so nobody is found absent without being called. */
const LONGEST_BEAT = 1_000;
/** A beat this late means that this page did not run, so the others' silence says nothing. */
const OVERSLEPT = 1_150;

export class Presence {
  id = `${Date.now().toString(36).padStart(10, "0")}${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  /** @type {Map<string, { card?: Card, silence: number }>} A page known only by its lock has no card yet. */
  #others = new Map();
  #channel;
  #describe;
  #onChange;
  #ended = new AbortController();
  /** @type {LockManager | undefined} Set once our own lock is held. */
  #locks;
  #started = false;
  #counted = false;
  /** @type {number | undefined} When the pending beat was set. A page on its own has none. */
  #beatSetAt;
  /**
   * Beats pass through it because timers set by timers run once a minute in a hidden page. Cards do because Chromium
   * still gives broadcasts to a frozen page, which must not answer.
   */
  #relay = new MessageChannel();
  #unread = 0;
  /** @type {(() => void) | undefined} Called as each card arrives, even in a page that Chromium has frozen. */
  onBroadcast;

  /**
   * @param {string} name The workspace's.
   * @param {() => { owns: boolean, detail: Detail }} describe This page, now.
   * @param {(card?: Card) => void} onChange Called with each card that comes, and whenever time has told something.
   */
  constructor(name, describe, onChange) {
    this.#channel = new BroadcastChannel(`glasskey-tabs:${name}`);
    this.#describe = describe;
    this.#onChange = onChange;
    this.#relay.port1.onmessage = ({ data }) => (data ? this.#hear(data) : this.#beat());
    this.#lock().then(
      (others) => this.#start(others),
      () => this.#start(),
    );
  }

  /** Takes this page's lock, and returns the ids of the other pages that hold one. */
  async #lock() {
    const { locks } = navigator;
    const { signal } = this.#ended;
    const released = new Promise((release) => signal.addEventListener("abort", release));
    await new Promise((held, refused) => {
      const hold = () => {
        held(undefined);
        return released;
      };
      locks.request(this.#lockName(this.id), hold).catch(refused);
    });
    this.#locks = locks;
    const { held = [] } = await locks.query();
    return held.flatMap(({ name = "" }) => {
      const id = name.slice(name.lastIndexOf(" ") + 1);
      return id !== this.id && name === this.#lockName(id) ? [id] : [];
    });
  }

  /** @param {string} id */
  #lockName(id) {
    return `${this.#channel.name} ${id}`;
  }

  /** @param {string[]} [others] Unknown without locks: whoever is there then has one beat to answer. */
  #start(others) {
    if (this.#ended.signal.aborted) return;
    this.#started = true;
    this.#counted = others !== undefined;
    for (const id of others ?? []) this.#meet(id);
    this.#channel.onmessage = ({ data }) => {
      this.#unread++;
      this.#relay.port2.postMessage(data);
      this.onBroadcast?.();
    };
    this.show({ call: true });
    this.#keepBeating();
    this.#onChange();
  }

  /** @param {string} id */
  #meet(id) {
    const other = { card: /** @type {Card | undefined} */ (undefined), silence: 0 };
    this.#others.set(id, other);
    const { signal } = this.#ended;
    const forget = () => {
      if (!signal.aborted && this.#others.delete(id)) this.#onChange();
    };
    // It is refused only when we ourselves go.
    this.#locks?.request(this.#lockName(id), { mode: "shared", signal }, forget).catch(() => {});
    return other;
  }

  /** @param {Card} card */
  #hear(card) {
    this.#unread--;
    if (card.version !== VERSION) card.detail = undefined;
    if (card.gone) this.#others.delete(card.id);
    else Object.assign(this.#others.get(card.id) ?? this.#meet(card.id), { card, silence: 0 });
    if (card.call) this.show();
    this.#keepBeating();
    this.#onChange(card);
  }

  #keepBeating() {
    if (this.#beatSetAt !== undefined || (this.#counted && this.#others.size === 0)) return;
    this.#beatSetAt = performance.now();
    setTimeout(() => this.#relay.port2.postMessage(null), BEAT);
  }

  #sinceBeat() {
    return this.#beatSetAt === undefined ? 0 : performance.now() - this.#beatSetAt;
  }

  #beat() {
    const passed = this.#sinceBeat() > OVERSLEPT ? BEAT : Math.min(this.#sinceBeat(), LONGEST_BEAT);
    this.#beatSetAt = undefined;
    this.#counted = true;
    let call = false;
    for (const [id, other] of this.#others) {
      other.silence += passed;
      call ||= other.silence >= ABSENT - LONGEST_BEAT;
      if (other.silence >= FORGOTTEN) this.#others.delete(id);
    }
    this.show({ call });
    this.#keepBeating();
    this.#onChange();
  }

  /**
   * The cards of the other pages that have been heard lately.
   * @param {number} [within]
   */
  present(within = ABSENT) {
    return [...this.#others.values()].flatMap(({ card, silence }) => (card && silence < within ? [card] : []));
  }

  /** The cards of those too that have only been silent for a little longer. */
  remembered() {
    return this.present(FORGOTTEN);
  }

  /** Whether what it knows may be out of date, as when the page has just slept. */
  get isBehind() {
    return this.#unread > 0 || this.#sinceBeat() > OVERSLEPT;
  }

  /** Whether everyone has had time to answer, and has been heard. */
  get isComplete() {
    const awaited = [...this.#others.values()].some(({ card, silence }) => !card && silence < ABSENT);
    return this.#counted && !awaited && !this.isBehind;
  }

  /**
   * Shows this page's card.
   * @param {Partial<Card>} [extra]
   */
  show(extra) {
    if (!this.#started || this.#ended.signal.aborted) return;
    this.#channel.postMessage({ id: this.id, version: VERSION, ...this.#describe(), ...extra });
  }

  close() {
    this.show({ owns: false, gone: true });
    this.#ended.abort();
    this.#channel.onmessage = this.#relay.port1.onmessage = null;
    this.#channel.close();
    this.#relay.port1.close();
  }
}

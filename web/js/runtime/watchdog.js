// Tells a worker that is busy from one that is idle, and one that has hung from both.

const PERIOD = 400;
/** Silence for this many milliseconds is worth a Stop button. */
const BUSY = 800;
/** Scripts, transactions and replay give signs of life, so only a single command of this length is taken for a hang. */
const HUNG = 15_000;
/** A command that just met the limit must not miss it when it is replayed. */
const HUNG_LOADING = 4 * HUNG;
/** Hidden tabs get a timer a second. A longer gap means that the page did not run, and perhaps the worker neither. */
const LONGEST_TICK = 1_100;

/**
 * @typedef {object} Watched
 * @property {() => void} ping Asks for a call of `answered`.
 * @property {() => boolean} isFetching Whether it is waiting for the network, which may take any time.
 * @property {() => boolean} isLoading
 * @property {(busy: boolean) => void} onBusy
 * @property {() => void} onHung
 */

export class Watchdog {
  #watched;
  /** Timers set by timers run once a minute in a hidden page, so each tick passes through a message. */
  #relay = new MessageChannel();
  #lastTick = performance.now();
  #asked = false;
  #busy = false;
  /** Milliseconds since the worker last finished anything, and since it last gave any sign of life. */
  #unanswered = 0;
  #silent = 0;

  /** @param {Watched} watched */
  constructor(watched) {
    this.#watched = watched;
    this.#relay.port1.onmessage = () => this.#tick();
    this.#wait();
  }

  /** The worker is in the middle of something, and getting on with it. */
  alive() {
    this.#silent = 0;
  }

  /** The worker has finished something. */
  answered() {
    this.#asked = false;
    this.#unanswered = this.#silent = 0;
    this.#setBusy(false);
  }

  stop() {
    this.#relay.port1.onmessage = null;
    this.#relay.port1.close();
  }

  #wait() {
    setTimeout(() => this.#relay.port2.postMessage(null), PERIOD);
  }

  #tick() {
    this.#wait();
    const now = performance.now();
    const passed = Math.min(now - this.#lastTick, LONGEST_TICK);
    this.#lastTick = now;
    if (!this.#asked) {
      this.#asked = true;
      return this.#watched.ping();
    }
    this.#unanswered += passed;
    if (!this.#watched.isFetching()) this.#silent += passed;
    if (this.#silent >= (this.#watched.isLoading() ? HUNG_LOADING : HUNG)) this.#watched.onHung();
    else this.#setBusy(this.#unanswered > BUSY - PERIOD / 2);
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    if (this.#busy === busy) return;
    this.#busy = busy;
    this.#watched.onBusy(busy);
  }
}

// A page's hold on a workspace. It outlasts the lines beneath it: when one is lost it makes another, and puts every
// connection back as it was. It never sends a request twice.

import { DISK, PageDisk } from "./page-disk.js";
import { GRACE, schedulePrefetch } from "./prefetch.js";
import { attach, explain } from "./tabs.js";

/** @import { Dial, Line, Message, Open } from "./port.js" */

/** The link gives up once the engine has failed this many times in a row with no command to blame. */
const MOST_FAILURES = 3;
const FAULTS = ["trapped", "hung", "unfetched"];
/** What a failure counts for if the link was asking nothing, so that another tab or workspace probably caused it. */
const BYSTANDER = 0.1;
/** A line that lasted this many milliseconds was no part of a loop. */
const STEADY = 120_000;

/** Used as a `MessagePort` is, with the messages of protocol/src/message.rs. */
export class Link {
  /** @type {((message: { data: Message }) => void) | null} */
  onmessage = null;
  #open;
  #dial;
  #disk = new PageDisk();
  /** @type {Line | undefined} None once the link has given up or ended. */
  #line;
  /** @type {[Message, Transferable[] | undefined][] | undefined} Requests wait here until the line has its data. */
  #waiting = [];
  /** @type {Map<number, { client: number, label?: string, session?: Uint8Array[] }>} */
  #connections = new Map();
  #failures = 0;
  #dialledAt = 0;
  #commanded = false;
  #viewsAwaited = 0;
  #closing = false;
  /** @type {Message} Why no more lines may be made. */
  #eviction;

  /**
   * @param {Open} open
   * @param {Dial} dial
   */
  constructor(open, dial) {
    this.#open = { ...open, [DISK]: this.#disk };
    this.#dial = dial;
    this.#connect();
  }

  /**
   * @param {Message} request
   * @param {Transferable[]} [transfer]
   */
  postMessage(request, transfer) {
    if (this.#closing) return;
    this.#closing = request === "close";
    if (request === "restart") {
      if (this.#eviction) queueMicrotask(() => this.#evict(this.#eviction));
      else if (!this.#line) this.#connect();
    } else if (request === "stop") {
      this.#line?.post(request);
    } else if (this.#closing && !this.#line) queueMicrotask(() => this.#end());
    else if (this.#waiting) this.#waiting.push([request, transfer]);
    else this.#forward(request, transfer);
  }

  /**
   * @param {Message} request
   * @param {Transferable[]} [transfer]
   */
  #forward(request, transfer) {
    if (request.send) this.#commanded = true;
    else if (request.inspect || request.clock || request.travel) this.#viewsAwaited++;
    else if (request.connect) this.#connections.set(request.connect.client, { ...request.connect });
    else if (request.rename) Object.assign(this.#connections.get(request.rename.client) ?? {}, request.rename);
    else if (request.disconnect) this.#connections.delete(request.disconnect.client);
    this.#line?.post(request, transfer);
  }

  #connect() {
    this.#dialledAt = performance.now();
    this.#commanded = false;
    this.#viewsAwaited = 0;
    this.#line = this.#dial(this.#open, (event) => this.#hear(event));
  }

  /** @param {Message} event */
  #hear(event) {
    if (event.output) {
      if (event.output.bytes.length > 0) schedulePrefetch(GRACE.replied);
      if (event.output.session) this.#remember(event.output);
    } else if (event.view) this.#viewsAwaited--;
    else if (event.closed) this.#connections.delete(event.closed.client);
    else if (event.storage) this.#resume();
    else if (event.lost) return this.#recover(event.lost);
    else if (event.evicted) return this.#evict(event.evicted);
    else if (event === "ended") return this.#end();
    this.#emit(event);
  }

  /** @param {{ client: number, session: { bytes: Uint8Array, whole: boolean } }} output */
  #remember({ client, session }) {
    const connection = this.#connections.get(client);
    if (!connection) return;
    if (session.whole || !connection.session) connection.session = [];
    connection.session.push(session.bytes);
  }

  #resume() {
    const waiting = this.#waiting;
    if (!waiting) return;
    schedulePrefetch(GRACE.opened);
    this.#waiting = undefined;
    for (const connect of this.#connections.values()) this.#line?.post({ connect });
    for (const [request, transfer] of waiting) this.#forward(request, transfer);
  }

  /** @param {{ cause: string, message?: string }} lost */
  #recover({ cause, message = "" }) {
    const wasOpen = !this.#waiting;
    this.#line = undefined;
    this.#waiting ??= [];
    const explained = this.#commanded || performance.now() - this.#dialledAt > STEADY;
    if (wasOpen && explained) this.#failures = 0;
    else if (FAULTS.includes(cause)) this.#failures += wasOpen && !this.#viewsAwaited ? BYSTANDER : 1;
    const givesUp = cause === "failed" || cause === "evicted" || this.#failures >= MOST_FAILURES;
    // A close that is still waiting has commands ahead of it, which are yet to be run.
    const ends = this.#closing && (wasOpen || givesUp);
    if (!givesUp && !ends) this.#connect();
    if (wasOpen) this.#emit({ interrupted: { cause: cause === "evicted" ? "ownerChanged" : cause, message } });
    if (givesUp) {
      this.#failures = 0;
      this.#waiting = this.#waiting.filter(([request]) => request.connect || request.rename || request.disconnect);
      this.#emit({ crashed: { message: message || "it stopped answering" } });
    }
    if (ends) this.#end();
  }

  /** @param {Message} eviction */
  #evict(eviction) {
    this.#eviction = eviction;
    this.#emit({ evicted: eviction });
    this.#recover({ cause: "evicted", message: explain(eviction) });
  }

  #end() {
    this.#line = undefined;
    this.#closing = true;
    this.#disk.clear();
    this.#emit("ended");
  }

  /** @param {Message} data */
  #emit(data) {
    this.onmessage?.({ data });
  }
}

/**
 * Opens a workspace until `"close"` is posted. Requests may be posted at once.
 * @param {Open} open
 * @param {Dial} [dial] Starts the engine, unless another page runs it.
 */
export function openPort(open, dial) {
  return new Link(open, (open, onEvent) => attach(open, onEvent, dial));
}

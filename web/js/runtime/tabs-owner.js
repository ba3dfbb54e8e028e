// The owner's part: one engine, from its start to its end, and the guests that it serves.

/** @import { Message } from "./port.js" */
/** @import { TabLine } from "./tabs-line.js" */

/**
 * How an ownership ended. `shared` is false if the engine lives on as its first line's own.
 * @typedef {{ cause: string, message?: string, shared?: boolean }} Ending
 */

export const OWNER_CHANGED = { cause: "ownerChanged" };

export class Ownership {
  term;
  busy = false;
  /** The line that has the engine's own port. Any others in this page are guests like those of other pages. */
  first;
  #engine;
  #onChange;
  /** @type {Map<string, number>} Each guest's number, by its channel. */
  #guests = new Map();
  /** The owner's page is 1. */
  #lastGuest = 1;
  #loaded = false;
  #closing = false;
  /** @type {Ending | undefined} */
  ending;

  /**
   * @param {number} term
   * @param {TabLine} first
   * @param {() => void} onChange
   */
  constructor(term, first, onChange) {
    this.term = term;
    this.first = first;
    this.#onChange = onChange;
    this.#engine = first.dial(first.open, (event) => this.#hear(event));
    first.useEngine(this.#engine);
  }

  /** @param {Message} event */
  #hear(event) {
    if (this.ending?.shared === false) return this.first.tell(event);
    if (event.output) return this.first.hear(event);
    if (event.lost || event === "ended") return this.#end(event.lost ?? OWNER_CHANGED);
    if (event.busy !== undefined) {
      this.busy = event.busy;
      return this.#onChange();
    }
    // The store's epoch has the last word on who owns it.
    if (event.storage === "elsewhere") return this.abandon();
    if (event.storage?.denied) {
      // Data that is only in this page's memory could not be handed over, so each page has its own.
      this.first.keep(this.#engine);
      this.#end({ ...OWNER_CHANGED, shared: false });
      return this.first.tell(event);
    }
    if (event.storage && !this.#loaded) {
      this.#loaded = true;
      this.#onChange();
    }
    this.first.hear(event);
  }

  /** @param {Ending} ending */
  #end(ending) {
    this.ending ??= ending;
    this.#onChange();
  }

  /**
   * Serves these channels, and no others.
   * @param {string[]} channels
   */
  serve(channels) {
    for (const [channel, guest] of this.#guests) {
      if (channels.includes(channel)) continue;
      this.#guests.delete(channel);
      this.#engine.post({ dismiss: { guest } });
    }
    for (const channel of this.#loaded ? channels : []) {
      if (this.#guests.has(channel)) continue;
      this.#guests.set(channel, ++this.#lastGuest);
      this.#engine.post({ admit: { guest: this.#lastGuest, channel } });
    }
  }

  stop() {
    if (this.#loaded) this.#engine.post("stop");
  }

  /** Ends once everything is saved. */
  close() {
    if (!this.#closing) this.#engine.post("close");
    this.#closing = true;
  }

  /** Ends now, whatever the engine is still doing. */
  abandon(abruptly = false) {
    if (this.ending) return;
    this.#engine.close(abruptly);
    this.#end(OWNER_CHANGED);
  }
}

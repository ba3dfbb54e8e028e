// A line to a named workspace, whose engine may be in this page's worker or in another page's.

/** @import { Dial, Line, Message, Open } from "./port.js" */

/** @implements {Line} */
export class TabLine {
  open;
  dial;
  #member;
  /** @type {((event: Message) => void) | undefined} */
  #onEvent;
  /** @type {Line["post"] | undefined} */
  #send;
  /** @type {BroadcastChannel | undefined} */
  #channel;
  /** @type {Message[] | undefined} The events since it asked to leave. */
  #held;
  #welcomed = false;
  /** Whether its user has asked for its end. */
  closing = false;
  /** Whether the engine has answered all that it is going to. */
  left = false;

  /**
   * @param {Open} open
   * @param {(event: Message) => void} onEvent
   * @param {Dial} dial How to reach this page's own engine.
   * @param {{ stop(): void, review(): void }} member
   */
  constructor(open, onEvent, dial, member) {
    this.open = open;
    this.#onEvent = onEvent;
    this.dial = dial;
    this.#member = member;
  }

  get isRouted() {
    return this.#send !== undefined;
  }

  get channel() {
    return this.#channel?.name;
  }

  /** @param {Line} engine This page's own, whose events are given to `hear`. */
  useEngine(engine) {
    this.#send = (request, transfer) => engine.post(request, transfer);
  }

  /** @param {string} name */
  useChannel(name) {
    const channel = new BroadcastChannel(name);
    channel.onmessage = ({ data }) => this.hear(data);
    this.#channel = channel;
    this.#send = (request) => channel.postMessage(request);
    // A new channel joins its peers a moment later, by which time the engine's welcome may have gone by.
    channel.postMessage("knock");
  }

  /** @type {Line["post"]} */
  post(request, transfer) {
    if (request === "stop") return this.#member.stop();
    if (request === "close") {
      this.closing = true;
      this.leave();
    } else if (!this.#held) this.#send?.(request, transfer);
  }

  close() {
    this.#onEvent = undefined;
    this.post("close");
  }

  /**
   * Asks the engine to answer what it has been sent, and no more. The answers are held until the end, so that a
   * command sent in response to one goes to the next engine instead of having an unknown outcome.
   */
  leave() {
    if (this.#held) return;
    this.#held = [];
    if (this.#welcomed) this.#send?.("leave");
    else this.hear("left");
  }

  /** @param {Message} event From the engine. */
  hear(event) {
    if (event === "left" || event === "ended") {
      this.left = true;
      this.#held ??= [];
      this.#member.review();
    } else if (this.#held) {
      // An engine's first line goes on hearing it for as long as any other line is open.
      if (this.#welcomed && !(this.closing && this.left)) this.#held.push(event);
    } else if (event.storage !== "elsewhere") {
      this.#welcomed = true;
      this.tell(event);
    }
  }

  /** @param {Message} event */
  tell(event) {
    this.#onEvent?.(event);
  }

  /** @param {Message} event The line's last. */
  end(event) {
    if (!this.#held) this.#channel?.postMessage("leave");
    this.#channel?.close();
    this.#channel = this.#send = undefined;
    for (const held of this.#held ?? []) this.tell(held);
    this.tell(this.closing && this.left ? "ended" : event);
    this.#onEvent = undefined;
  }

  /**
   * Makes it a plain line to an engine that no other page shares.
   * @param {Line} engine
   */
  keep(engine) {
    this.post = (request, transfer) => engine.post(request, transfer);
    this.close = () => engine.close();
    if (this.closing) engine.post("close");
  }
}

// The engine on the calling thread. Its side of this is web/host/src/local.rs.

import type { ClockChange, ClockView } from "./clock.js";
import type { Listener, Local } from "./engine.js";
import { type Command, encode, encodedBound } from "./resp.js";
import { Transfers } from "./transfers.js";
import { type Addresses, Connections, type Dialler, type Receiver, type Transport } from "./transport.js";

const INBOX = 1 << 16;
/** `setTimeout` overflows past 2^31 ms; waking early does no harm. */
const LONGEST_SLEEP = 3_600_000;

const shutDown = () => new Error("The server shut down", { cause: "SHUTDOWN" });

/** Lets other work in. Unlike a timer, this is not slowed in a hidden tab. */
function nextTurn(then: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    then();
  };
  port2.postMessage(0);
}

export class LocalTransport implements Transport {
  readonly transfers = new Transfers((id, order) => this.#transfer(id, order));
  #stepping = false;
  readonly #connections = new Connections();
  /** Let go on closing, which frees the instance's memory. */
  #instance: { engine: Local; memory: WebAssembly.Memory } | undefined;
  #bytes = new Uint8Array();
  #inbox: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wakeAt = Infinity;
  #awaited = false;
  readonly #dialler: Dialler | undefined;

  constructor(create: (listener: Listener) => Local, memory: WebAssembly.Memory, dialler?: Dialler) {
    const engine = create({
      output: (client, start, length) => this.#output(client, start, length),
      closed: (client, byShutdown) => this.#connections.hangUp(client, byShutdown ? shutDown() : undefined),
      dial: (client, host, port) => this.#dial(client, host, port),
      wake: (deadline, isAwaited) => this.#wakeBy(deadline, isAwaited),
    });
    this.#instance = { engine, memory };
    this.#inbox = engine.inbox(INBOX) >>> 0;
    this.#dialler = dialler;
    // A server that starts as a replica dials before any client comes.
    if (dialler) this.#tick();
  }

  #live(client?: number): { engine: Local; memory: WebAssembly.Memory } {
    this.#connections.check(client);
    return this.#instance as { engine: Local; memory: WebAssembly.Memory };
  }

  /** Growing the memory empties every view of it. */
  #view(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#live().memory.buffer);
    return this.#bytes;
  }

  connect(receiver: Receiver, addresses?: Addresses): number {
    const { engine } = this.#live();
    const client = addresses ? engine.accept(addresses.remote, addresses.local, Date.now()) : engine.connect();
    this.#connections.receivers.set(client, receiver);
    if (addresses) this.#tick();
    return client;
  }

  unread(client: number, bytes: number): void {
    if (!this.#connections.receivers.has(client)) return;
    this.#live().engine.unread(client, bytes);
    this.#tick();
  }

  send(client: number, bytes: Uint8Array): void {
    this.#run(client, bytes, bytes.length);
  }

  request(client: number, commands: readonly Command[]): void {
    this.#run(client, commands, encodedBound(commands));
  }

  #run(client: number, input: Uint8Array | readonly Command[], bound: number): void {
    const { engine } = this.#live(client);
    try {
      const start = bound > INBOX ? engine.inbox(bound) >>> 0 : this.#inbox;
      const bytes = this.#view();
      let length = bound;
      if (input instanceof Uint8Array) bytes.set(input, start);
      else length = encode(input, bytes, start) - start;
      engine.receive(client, length, Date.now());
      if (bound > INBOX) this.#inbox = engine.inbox(INBOX) >>> 0;
    } catch (error) {
      throw this.#crash(error);
    }
  }

  #tick(): void {
    const { engine } = this.#live();
    this.#wakeAt = Infinity;
    clearTimeout(this.#timer);
    try {
      engine.tick(Date.now());
    } catch (error) {
      this.#crash(error);
    }
  }

  async clock(change?: ClockChange): Promise<ClockView> {
    const { engine } = this.#live();
    try {
      const view = engine.clock(change, Date.now());
      this.#tick();
      return view;
    } catch (error) {
      throw this.#crash(error);
    }
  }

  /** Without an order, this gives the transfers a slice of time. */
  #transfer(id: number, order?: unknown): void {
    const { engine } = this.#live();
    try {
      for (const { transfer } of engine.transfer(id, order)) {
        const hear = () => this.transfers.hear(transfer);
        // Answering at once would feed a whole file in one turn.
        if (typeof transfer.news !== "string" && transfer.news.want) nextTurn(hear);
        else queueMicrotask(hear);
      }
      if (engine.transferring() && !this.#stepping) {
        this.#stepping = true;
        nextTurn(() => {
          this.#stepping = false;
          if (this.#instance) this.#transfer(0);
        });
      }
      this.#tick();
    } catch (error) {
      this.#crash(error);
    }
  }

  #output(client: number, start: number, length: number): void {
    this.#connections.receivers.get(client)?.receive(this.#view(), start, start + length);
  }

  #dial(client: number, host: string, port: number): void {
    const { receivers } = this.#connections;
    const receiver = this.#dialler?.(host, port, {
      connected: ({ remote, local }) => {
        if (!receivers.has(client)) return;
        this.#live().engine.dialled(client, remote, local, Date.now());
        this.#tick();
      },
      send: (bytes) => receivers.has(client) && this.send(client, bytes),
      unread: (bytes) => this.unread(client, bytes),
      close: () => this.disconnect(client),
    });
    if (receiver) receivers.set(client, receiver);
  }

  /** In Node, the timer keeps the process alive only while a client is waiting for it. */
  #wakeBy(deadline: number, awaited: boolean): void {
    if (deadline >= this.#wakeAt && awaited === this.#awaited) return;
    clearTimeout(this.#timer);
    this.#wakeAt = deadline;
    this.#awaited = awaited;
    if (deadline === Infinity) return;
    this.#timer = setTimeout(() => this.#tick(), Math.max(0, Math.min(deadline - Date.now(), LONGEST_SLEEP)));
    if (!awaited) this.#timer.unref?.();
  }

  disconnect(client: number): void {
    if (!this.#connections.receivers.delete(client)) return;
    this.#live().engine.disconnect(client);
    this.#tick();
  }

  #crash(cause: unknown): Error {
    const error = new Error(`The engine stopped: ${cause}`, { cause });
    this.#end(error);
    return error;
  }

  #end(reason?: Error): void {
    clearTimeout(this.#timer);
    this.#instance = undefined;
    this.#bytes = new Uint8Array();
    this.#connections.end(reason);
    this.transfers.fail(this.#connections.ended);
  }

  async close(): Promise<void> {
    this.#instance?.engine.abandon();
    this.#end();
  }
}

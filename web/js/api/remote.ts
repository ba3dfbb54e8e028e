// The engine at the other end of a port. The messages are those of protocol/src/message.rs.

import type { ClockChange, ClockView } from "./clock.js";
import type { Link } from "./link.js";
import { type Command, encode, encodedBound } from "./resp.js";
import { type News, Transfers } from "./transfers.js";
import { Connections, OutcomeUnknownError, type Receiver, type Transport } from "./transport.js";

type Event =
  | string
  | {
      storage?: string | Partial<Record<"denied" | "unreadable" | "damaged" | "newer", { reason: string }>>;
      transfer?: { id: number; news: News };
      output?: { client: number; bytes: Uint8Array; settled?: number };
      interrupted?: { cause: string; message: string };
      view?: { id: number; view: ClockView };
      closed?: { client: number };
      crashed?: { message: string };
    };

const CAUSES: Record<string, string> = {
  trapped: "the engine crashed",
  hung: "the engine stopped answering",
  stopped: "the engine was stopped",
  unfetched: "part of the engine could not be downloaded",
  ownerChanged: "the tab that ran the engine went away",
};

function outcomeUnknown({ cause, message }: { cause: string; message: string }): Error {
  return new OutcomeUnknownError(`${CAUSES[cause] ?? cause}${message && ` (${message})`}`);
}

export class RemoteTransport implements Transport {
  readonly transfers = new Transfers((id, order, transfer = []) => {
    this.#connections.check();
    this.#wake();
    this.#port.postMessage({ transfer: { id, order } }, transfer);
  });
  readonly #connections = new Connections();
  readonly #port: Link;
  /** For each connection: the bytes that it has sent this engine, modulo 2^32, and whether any await an answer. */
  readonly #traffic = new Map<number, { sent: number; inFlight: boolean }>();
  #lastClient = 0;
  /** Those who wait for the clock, oldest first. Views come in the order asked. */
  readonly #askers: { resolve(view: ClockView): void; reject(reason: unknown): void }[] = [];
  #lastView = 0;
  /** The link has given up on the engine. The data is still there, so the next request tries again. */
  #stalled = false;
  /** Settles once the data is loaded. */
  readonly opened: Promise<void>;
  readonly #ended: Promise<void>;

  constructor(port: Link) {
    this.#port = port;
    let ended: () => void;
    this.#ended = new Promise((resolve) => {
      ended = resolve;
    });
    this.opened = new Promise((resolve, reject) => {
      const end = () => {
        this.#connections.end();
        this.#failJobs(this.#connections.ended);
        reject(this.#connections.ended);
        ended();
      };
      port.onmessage = ({ data }: { data: Event }) => {
        if (data === "ended") end();
        if (typeof data === "string") return;
        const { storage, output, closed, interrupted, crashed } = data;
        if (output) this.#receive(output.client, output.bytes, output.settled);
        if (data.view) this.#askers.shift()?.resolve(data.view.view);
        if (closed) this.#hangUp(closed.client);
        if (interrupted) this.#abandon(outcomeUnknown(interrupted));
        if (data.transfer) this.transfers.hear(data.transfer);
        if (crashed) {
          const reason = new Error(`The engine stopped: ${crashed.message}`);
          this.#stalled = true;
          this.#abandon(reason);
          // A wire that only listens would never learn that nothing is running.
          for (const [client, { interrupted }] of this.#connections.receivers)
            if (!interrupted) this.#drop(client, reason);
          reject(new Error(`The engine could not start: ${crashed.message}`));
        }
        const refusal =
          typeof storage === "object" && (storage.denied ?? storage.unreadable ?? storage.damaged ?? storage.newer);
        if (refusal) reject(new Error(`The workspace could not be opened: ${refusal.reason}`));
        else if (storage) resolve();
      };
    });
  }

  #receive(client: number, bytes: Uint8Array, settled: number | undefined): void {
    const traffic = this.#traffic.get(client);
    if (traffic && traffic.sent === settled) traffic.inFlight = false;
    if (bytes.length > 0) this.#connections.receivers.get(client)?.receive(bytes, 0, bytes.length);
  }

  #hangUp(client: number, reason?: Error): void {
    this.#traffic.delete(client);
    this.#connections.hangUp(client, reason);
  }

  #drop(client: number, reason: Error): void {
    this.#port.postMessage({ disconnect: { client } });
    this.#hangUp(client, reason);
  }

  #wake(): void {
    if (this.#stalled) this.#port.postMessage("restart");
    this.#stalled = false;
  }

  #failJobs(reason: Error | undefined): void {
    this.transfers.fail(reason);
    for (const { reject } of this.#askers.splice(0)) reject(reason);
  }

  clock(change?: ClockChange): Promise<ClockView> {
    return new Promise((resolve, reject) => {
      this.#connections.check();
      this.#wake();
      this.#askers.push({ resolve, reject });
      this.#port.postMessage({ clock: { id: ++this.#lastView, change } });
    });
  }

  /** Nothing sent so far will be answered. The link puts each connection back as it was at its last reply. */
  #abandon(reason: Error): void {
    this.#failJobs(reason);
    for (const [client, traffic] of this.#traffic) {
      const { inFlight } = traffic;
      traffic.sent = 0;
      traffic.inFlight = false;
      if (!inFlight) continue;
      const receiver = this.#connections.receivers.get(client);
      if (receiver?.interrupted) receiver.interrupted(reason);
      else this.#drop(client, reason);
    }
  }

  connect(receiver: Receiver): number {
    this.#connections.check();
    const client = ++this.#lastClient;
    this.#connections.receivers.set(client, receiver);
    this.#traffic.set(client, { sent: 0, inFlight: false });
    this.#port.postMessage({ connect: { client } });
    return client;
  }

  /** Posting a view would post the whole buffer behind it. */
  send(client: number, bytes: Uint8Array): void {
    this.#post(client, new Uint8Array(bytes));
  }

  request(client: number, commands: readonly Command[]): void {
    const bytes = new Uint8Array(encodedBound(commands));
    this.#post(client, bytes.subarray(0, encode(commands, bytes, 0)));
  }

  #post(client: number, bytes: Uint8Array<ArrayBuffer>): void {
    this.#connections.check(client);
    const traffic = this.#traffic.get(client);
    if (!traffic || bytes.length === 0) return;
    traffic.sent = (traffic.sent + bytes.length) >>> 0;
    traffic.inFlight = true;
    this.#wake();
    // Handing a buffer over costs more than copying a small one.
    this.#port.postMessage({ send: { client, bytes } }, bytes.length > 1 << 16 ? [bytes.buffer] : []);
  }

  disconnect(client: number): void {
    this.#traffic.delete(client);
    if (this.#connections.receivers.delete(client)) this.#port.postMessage({ disconnect: { client } });
  }

  /** Commands already sent are still saved and answered. */
  close(): Promise<void> {
    this.#connections.ended ??= new Error("The database is closed");
    this.#port.postMessage("close");
    return this.#ended;
  }
}

// The engine at the other end of a port. The messages are those of protocol/src/message.rs.

import { type Command, encode, encodedBound } from "./resp.js";
import { Connections, type Receiver, type Transport } from "./transport.js";

type Event =
  | string
  | {
      storage?: string | { denied?: { reason: string }; unreadable?: { reason: string } };
      output?: { client: number; bytes: Uint8Array };
      closed?: { client: number };
      crashed?: { message: string };
    };

export class RemoteTransport implements Transport {
  readonly #connections = new Connections();
  readonly #port: MessagePort;
  #lastClient = 0;
  /** Settles once the data is loaded. */
  readonly opened: Promise<void>;
  readonly #ended: Promise<void>;

  constructor(port: MessagePort) {
    this.#port = port;
    let ended: () => void;
    this.#ended = new Promise((resolve) => {
      ended = resolve;
    });
    this.opened = new Promise((resolve, reject) => {
      const end = (reason?: Error) => {
        this.#connections.end(reason);
        port.close();
        reject(reason);
        ended();
      };
      port.onmessage = ({ data }: MessageEvent<Event>) => {
        if (data === "ended") end();
        if (typeof data === "string") return;
        const { storage, output, closed, crashed } = data;
        if (output) this.#connections.receivers.get(output.client)?.receive(output.bytes, 0, output.bytes.length);
        if (closed) this.#connections.hangUp(closed.client);
        if (crashed) end(new Error(`The engine stopped: ${crashed.message}`));
        const refusal = typeof storage === "object" && (storage.denied ?? storage.unreadable);
        if (refusal) reject(new Error(`The workspace could not be opened: ${refusal.reason}`));
        else if (storage) resolve();
      };
    });
  }

  connect(receiver: Receiver): number {
    this.#connections.check();
    const client = ++this.#lastClient;
    this.#connections.receivers.set(client, receiver);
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
    // Handing a buffer over costs more than copying a small one.
    this.#port.postMessage({ send: { client, bytes } }, bytes.length > 1 << 16 ? [bytes.buffer] : []);
  }

  disconnect(client: number): void {
    if (this.#connections.receivers.delete(client)) this.#port.postMessage({ disconnect: { client } });
  }

  /** Commands already sent are still saved and answered. */
  close(): Promise<void> {
    this.#connections.ended ??= new Error("The database is closed");
    this.#port.postMessage("close");
    return this.#ended;
  }
}

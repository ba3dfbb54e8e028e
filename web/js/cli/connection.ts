// One program's socket, carried to the tab and back. The tab is sent no more than a window ahead of what its engine has
// dealt with, and the engine waits in turn when its replies are not read (web/host/src/workspace/sockets.rs).

import type { Socket } from "node:net";
import { addressesOf, LINGER } from "./ports.js";
import { frame, type Request, STEP } from "./tab/wire.js";

const WINDOW = 4 * STEP;
/**
 * Many clients send a whole pipeline before they read any of it, so one with this much unread is read on, however far
 * behind the engine is, until `MOST_HELD` of its commands wait here.
 */
const NOT_READING = 1 << 20;
const MOST_HELD = 128 << 20;

export type Carrier = {
  send(message: Request | Uint8Array): void;
  /** The socket has stopped reading for good. */
  onStuck(): void;
};

export class Connection {
  readonly #client: number;
  readonly #socket: Socket;
  readonly #carrier: Carrier;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #untaken = 0;
  #delivered = 0;
  /** `finishing` once the program has sent its last byte, and `finished` once the tab has been told. */
  #state: "open" | "finishing" | "finished" | "closed" = "open";

  constructor(client: number, socket: Socket, carrier: Carrier) {
    [this.#client, this.#socket, this.#carrier] = [client, socket, carrier];
    carrier.send({ accept: { client, ...addressesOf(socket) } });
    socket.on("end", () => {
      if (this.#state === "open") this.#state = "finishing";
      this.#pump();
    });
    socket.on("close", () => {
      if (this.#state !== "closed") carrier.send({ disconnect: { client } });
      this.#state = "closed";
    });
    socket.on("timeout", () => (this.#state === "closed" ? socket.destroy() : carrier.onStuck()));
  }

  /** The bytes that wait in this process, in both directions. */
  get burden(): number {
    return this.#socket.destroyed ? 0 : this.#heldBytes + this.#socket.writableLength;
  }

  /** From the program. */
  receive(bytes: Buffer): void {
    if (this.#state === "closed") return;
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
    this.#pump();
  }

  /** From the engine. */
  reply(bytes: Uint8Array): void {
    if (!this.#socket.writable) return;
    this.#socket.write(bytes, () => {
      this.#delivered += bytes.length;
      if (this.#delivered < STEP || this.#state === "closed") return;
      this.#carrier.send({ delivered: { client: this.#client, bytes: this.#delivered } });
      this.#delivered = 0;
      this.#pump();
    });
    if (this.#heldBytes > 0) this.#pump();
  }

  taken(bytes: number): void {
    this.#untaken -= bytes;
    this.#pump();
  }

  /** The engine's end has gone. What it has already replied can still be read. */
  close(): void {
    if (this.#state === "closed") return;
    [this.#state, this.#held, this.#heldBytes] = ["closed", [], 0];
    this.#socket.setTimeout(LINGER).resume().destroySoon();
  }

  drop(): void {
    this.#socket.destroy();
  }

  #pump(): void {
    if (this.#state === "closed") return;
    let count = 0;
    for (; count < this.#held.length && this.#untaken < WINDOW; count++) {
      const bytes = this.#held[count];
      this.#carrier.send(frame(this.#client, bytes));
      this.#untaken += bytes.length;
      this.#heldBytes -= bytes.length;
    }
    this.#held.splice(0, count);
    if (this.#state === "finishing" && this.#heldBytes === 0) {
      this.#state = "finished";
      this.#carrier.send({ finish: { client: this.#client } });
    }
    const isFull = this.#heldBytes >= MOST_HELD;
    const isNotReading = this.#socket.writableLength >= NOT_READING;
    if (this.#heldBytes >= (isNotReading ? MOST_HELD : WINDOW)) this.#socket.pause();
    else this.#socket.resume();
    const patience = isFull && isNotReading ? LINGER : 0;
    if (patience !== (this.#socket.timeout ?? 0)) this.#socket.setTimeout(patience);
  }
}

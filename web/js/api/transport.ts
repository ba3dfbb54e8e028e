// What a database needs of its engine, whether that is on this thread or in a worker.

import type { ClockChange, ClockView } from "./clock.js";
import type { Command } from "./resp.js";
import type { Transfers } from "./transfers.js";

/** The engine was replaced while a command was on its way. The command ran once or not at all. */
export class OutcomeUnknownError extends Error {
  override name = "OutcomeUnknownError";

  constructor(cause: string) {
    super(`outcome unknown: ${cause} before a reply came, so the command may or may not have run`);
  }
}

export interface Receiver {
  /** Whole replies and pushes, which are only lent: it must not keep them, or call the transport. */
  receive(bytes: Uint8Array, start: number, end: number): void;
  /** The connection ended, and not because it was disconnected. It must not call the transport. */
  closed(reason: Error): void;
  /** What it has sent will never be answered. Without this, the connection is closed instead. */
  interrupted?(reason: Error): void;
}

/** The two ends of a socket, as `ip:port`. */
export interface Addresses {
  remote: string;
  local: string;
}

/** The engine's end of a connection that it asked for. Once that has closed, these do nothing. */
export interface Outbound {
  connected(addresses: Addresses): void;
  send(bytes: Uint8Array): void;
  unread(bytes: number): void;
  close(): void;
}

/** Opens a socket for REPLICAOF or MIGRATE. It must not throw, or use `outbound` before it has returned. */
export type Dialler = (host: string, port: number, outbound: Outbound) => Receiver;

/** Only an engine on this thread can have sockets. */
export interface Transport {
  readonly transfers: Transfers;
  connect(receiver: Receiver, addresses?: Addresses): number;
  unread?(client: number, bytes: number): void;
  send(client: number, bytes: Uint8Array): void;
  request(client: number, commands: readonly Command[]): void;
  disconnect(client: number): void;
  /** Resolves after the receivers have had the output of all that fell due. */
  clock(change?: ClockChange): Promise<ClockView>;
  close(): Promise<void>;
}

/** A transport's open connections. */
export class Connections {
  readonly receivers = new Map<number, Receiver>();
  /** Why there can be no more. */
  ended: Error | undefined;

  check(client?: number): void {
    if (this.ended) throw this.ended;
    if (client !== undefined && !this.receivers.has(client)) throw new Error("The connection is closed");
  }

  hangUp(client: number, reason = new Error("The server closed the connection")): void {
    const receiver = this.receivers.get(client);
    this.receivers.delete(client);
    receiver?.closed(reason);
  }

  end(reason = new Error("The database is closed")): void {
    this.ended ??= reason;
    for (const client of this.receivers.keys()) this.hangUp(client, reason);
  }
}

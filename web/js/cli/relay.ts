// The Redis port. Its connections go to the attached tab, or are told why they cannot.

import { createServer, type Socket } from "node:net";
import type { WebSocket } from "ws";
import { Connection } from "./connection.js";
import { refuser, screen } from "./refusals.js";
import { type Binding, FIRST_CLIENT, type FromTab, type Pause, type ToTab, unframe } from "./tab/wire.js";

const MOST_CLIENTS = 1000;
/** When more bytes than this wait for all programs together, the one with the most is dropped. */
const MOST_BURDEN = 512 << 20;
/** The burden is added up each time this many bytes have come in. */
const WEIGHING = 8 << 20;

const REFUSALS: Record<Pause | "absent", string> = {
  absent: "no Glasskey tab is attached: open the link that glasskey printed in its terminal",
  elsewhere: "the Glasskey tab shows another workspace: switch back, or choose 'Let them use this one' there",
  stopped: "the engine in the Glasskey tab has stopped: restart it there",
};

export class Relay {
  readonly server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => this.#accept(socket));
  readonly #say: (news: string) => void;
  readonly #connections = new Map<number, Connection>();
  readonly #refused = new Set<Socket>();
  #tab: WebSocket | undefined;
  #refusal: keyof typeof REFUSALS | undefined = "absent";
  /** It outlasts the tab, so that a program that reconnects never finds other data unasked. */
  #binding: Binding | undefined;
  #nextClient = FIRST_CLIENT;
  #unweighed = 0;
  #hasSeenHttp = false;

  constructor(say: (news: string) => void) {
    this.#say = say;
  }

  /** Takes this tab in place of any other. */
  attach(tab: WebSocket, key: string, port: number): void {
    this.#turn("absent");
    this.#tab = tab;
    tab.on("message", (message: Buffer, isBinary) => {
      try {
        if (tab !== this.#tab) return;
        if (isBinary) this.#reply(...unframe(message));
        else this.#hear(JSON.parse(message.toString()));
      } catch {
        tab.terminate();
      }
    });
    tab.on("close", () => {
      if (tab !== this.#tab) return;
      this.#tab = undefined;
      this.#turn("absent");
    });
    this.#send({ welcome: { key, port, binding: this.#binding } });
  }

  #send(message: ToTab | Uint8Array): void {
    this.#tab?.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  #reply(client: number, bytes: Uint8Array): void {
    this.#connections.get(client)?.reply(bytes);
    this.#weigh(bytes.length);
  }

  #hear({ serving, paused, taken, closed }: FromTab): void {
    if (taken) this.#connections.get(taken.client)?.taken(taken.bytes);
    if (closed) this.#connections.get(closed.client)?.close();
    if (paused) {
      this.#turn(paused);
      this.#say(`Programs are turned away: ${REFUSALS[paused]}.`);
    }
    if (serving) {
      this.#binding = serving;
      this.#turn(undefined);
      // JSON keeps a name's control characters from the terminal.
      const workspace =
        serving.name === undefined ? "a temporary workspace" : `the workspace ${JSON.stringify(serving.name)}`;
      this.#say(`The tab is attached: programs reach ${workspace}.`);
    }
  }

  /** A refused connection ends too: its handshake failed, so it has the wrong database, user or protocol. */
  #turn(refusal: keyof typeof REFUSALS | undefined): void {
    for (const connection of this.#connections.values()) connection.close();
    if (refusal !== this.#refusal) for (const socket of this.#refused) socket.destroy();
    this.#refusal = refusal;
  }

  #accept(socket: Socket): void {
    // A reset is followed by "close".
    socket.on("error", () => {});
    const isCrowded = this.#connections.size >= MOST_CLIENTS;
    const error = this.#refusal ? REFUSALS[this.#refusal] : isCrowded && "max number of clients reached";
    screen(socket, error ? this.#refuse(socket, error) : this.#carry(socket), () => {
      if (!this.#hasSeenHttp) this.#say("Dropped an HTTP request to the Redis port, which is not for browsers.");
      this.#hasSeenHttp = true;
    });
  }

  #refuse(socket: Socket, error: string): (bytes: Buffer) => void {
    this.#refused.add(socket);
    socket.on("end", () => socket.end()).on("close", () => this.#refused.delete(socket));
    return refuser(socket, error);
  }

  #carry(socket: Socket): (bytes: Buffer) => void {
    const client = this.#nextClient++;
    const connection: Connection = new Connection(client, socket, {
      send: (message) => this.#send(message),
      onStuck: () => this.#drop(connection),
    });
    this.#connections.set(client, connection);
    socket.on("close", () => this.#connections.delete(client));
    return (bytes) => {
      connection.receive(bytes);
      this.#weigh(bytes.length);
    };
  }

  #weigh(added: number): void {
    this.#unweighed += added;
    if (this.#unweighed < WEIGHING) return;
    this.#unweighed = 0;
    const all = [...this.#connections.values()];
    if (all.reduce((sum, { burden }) => sum + burden, 0) <= MOST_BURDEN) return;
    this.#drop(all.reduce((most, next) => (next.burden > most.burden ? next : most)));
  }

  #drop(connection: Connection): void {
    this.#say("Dropped a program that does not read its replies.");
    connection.drop();
  }
}

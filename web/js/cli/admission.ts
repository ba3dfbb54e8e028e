// Who may attach. A link's token works once, and buys a key that only its tab knows, for after a reload.

import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { BRIDGE_PATH, REPLACED } from "./tab/wire.js";

/** How long, in milliseconds, a tab may be away before it is taken to be closed rather than reloading. */
const RELOAD = 2_000;

const newSecret = () => randomBytes(24).toString("base64url");

function matches(given: string, secret: string | undefined): boolean {
  const [one, other] = [Buffer.from(given), Buffer.from(secret ?? "")];
  return secret !== undefined && one.length === other.length && timingSafeEqual(one, other);
}

type Listener = {
  onAttach(tab: WebSocket, key: string): void;
  onGone(): void;
};

export class Admission {
  readonly #sockets = new WebSocketServer({ noServer: true });
  readonly #listener: Listener;
  #token: string | undefined;
  #key: string | undefined;
  #tab: WebSocket | undefined;
  #absence: NodeJS.Timeout | undefined;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** The fragment of a new link. Any earlier link stops working. */
  invite(): string {
    this.#token = newSecret();
    return `#attach=${this.#token}`;
  }

  /** Answers a request for a WebSocket. `isOurs` says whether its Host is this server's. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, isOurs: boolean): void {
    const { url = "", headers } = request;
    const prefix = `${BRIDGE_PATH}?secret=`;
    const secrets = url.startsWith(prefix) ? url.slice(prefix.length).split(".") : [];
    const isInvited = secrets.some((secret) => matches(secret, this.#token));
    const key = isInvited ? newSecret() : secrets.find((secret) => matches(secret, this.#key));
    if (!isOurs || headers.origin !== `http://${headers.host}` || !key) {
      socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
      return;
    }
    this.#sockets.handleUpgrade(request, socket, head, (tab) => this.#admit(tab, key));
  }

  #admit(tab: WebSocket, key: string): void {
    clearTimeout(this.#absence);
    this.#tab?.close(REPLACED);
    [this.#tab, this.#key, this.#token] = [tab, key, undefined];
    // An error is followed by "close".
    tab.on("error", () => {});
    tab.on("close", () => {
      if (tab === this.#tab) this.#absence = setTimeout(this.#listener.onGone, RELOAD);
    });
    this.#listener.onAttach(tab, key);
  }
}

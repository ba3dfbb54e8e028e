// The tab's end of the Redis port. Only the `glasskey` command serves this module; web/ui/src/programs.rs shows it.

import type { Link } from "../../runtime/link.js";
import type { Message, Open } from "../../runtime/port.js";
import {
  type Binding,
  BRIDGE_PATH,
  FIRST_CLIENT,
  type FromTab,
  frame,
  type Pause,
  REPLACED,
  type ToTab,
  unframe,
} from "./wire.js";

/** The largest message: a long reply goes in pieces, so that the first can be read while the rest are on their way. */
const PIECE = 1 << 20;
/** Pushes cannot be held back, so a connection that is sent more while this much waits for the command is closed. */
const MOST_BUFFERED = 256 << 20;
/** The least time between two events of one type, in milliseconds. */
const PACE = 150;

/** Stands for a link in the UI's hands, and keeps the programs' traffic from it. */
class Port {
  onmessage: ((message: { data: Message }) => void) | null = null;
  readonly binding: Binding;
  isStopped = false;

  constructor(
    readonly bridge: Bridge,
    readonly link: Link,
    name: string | undefined,
  ) {
    // Storage is per origin, so a name means something else on localhost than on 127.0.0.1.
    this.binding = { id: name === undefined ? crypto.randomUUID() : `${location.origin}/${name}`, name };
    link.onmessage = (message) => bridge.hear(this, message.data) || this.onmessage?.(message);
  }

  postMessage(request: Message, transfer?: Transferable[]): void {
    if (request === "close") this.bridge.leave(this);
    this.link.postMessage(request, transfer);
  }
}

/** Fires `change` when its phase or its number of clients has changed, and `focus` when a program has used a key. */
class Bridge extends EventTarget {
  phase: "attaching" | "serving" | Pause | "gone" | "refused" | "replaced" = "attaching";
  redisPort = 0;
  focus: unknown;
  /** What it attaches with: the link's token, and then the key that the command gave for it. */
  secret: string;
  #socket: WebSocket | undefined;
  #isAttached = false;
  #binding: Binding | undefined;
  #shown: Port | undefined;
  #served: Port | undefined;
  readonly #clients = new Set<number>();
  /** The types of event lately fired, and whether each is due again. */
  readonly #resting = new Map<string, boolean>();

  constructor(secret: string) {
    super();
    this.secret = secret;
  }

  get clients(): number {
    return this.#clients.size;
  }

  get workspace(): string | undefined {
    return this.#binding?.name;
  }

  get isWanted(): boolean {
    return !["gone", "refused", "replaced"].includes(this.phase);
  }

  connect(): void {
    const socket = new WebSocket(`ws://${location.host}${BRIDGE_PATH}?secret=${encodeURIComponent(this.secret)}`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => (typeof data === "string" ? this.#obey(JSON.parse(data)) : this.#pass(data));
    // A browser does not say why a handshake failed, but the command has only just served this module.
    socket.onclose = ({ code }) =>
      this.disconnect(code === REPLACED ? "replaced" : this.#isAttached ? "gone" : "refused");
    this.#socket = socket;
  }

  disconnect(phase: Bridge["phase"]): void {
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = undefined;
    this.#isAttached = false;
    this.#enter(phase);
  }

  show(port: Port): void {
    this.#shown = port;
    this.#review();
  }

  leave(port: Port): void {
    if (port !== this.#shown) return;
    this.#shown = undefined;
    this.#review();
  }

  /** Gives programs the workspace on show. */
  adopt(): void {
    this.#binding = this.#shown?.binding ?? this.#binding;
    this.#review();
  }

  /** Takes a workspace's event. Returns whether the UI is to be spared it. */
  hear(port: Port, event: Message): boolean {
    // Programs' commands pass through this thread, so redrawing for each frame of a flood would hold them up.
    if (event === "changed" && port === this.#served && this.#resting.has("focus")) {
      this.#pace(event, () => this.#shown?.onmessage?.({ data: event }));
      return true;
    }
    const client: number | undefined = (event.output ?? event.taken ?? event.closed)?.client;
    if (client === undefined || client < FIRST_CLIENT) {
      if (event.crashed || event.storage) port.isStopped = Boolean(event.crashed);
      // Whether the commands in flight ran is unknown, and only closing says that in RESP.
      if (event.interrupted && port === this.#served) for (const client of this.#clients) this.#close(client);
      if (event.crashed || event.storage) this.#review();
      return false;
    }
    if (!this.#clients.has(client)) return true;
    if (event.taken) this.#tell(event);
    else if (event.closed) this.#close(client);
    else this.#reply(client, event.output);
    return true;
  }

  #reply(client: number, { bytes, status }: { bytes: Uint8Array; status?: { focus?: unknown } }): void {
    if (status?.focus) {
      this.focus = status.focus;
      this.#fire("focus");
    }
    if (!this.#socket || this.#socket.bufferedAmount > MOST_BUFFERED) {
      this.#close(client);
      return;
    }
    for (let at = 0; at < bytes.length; at += PIECE) this.#socket.send(frame(client, bytes.subarray(at, at + PIECE)));
  }

  #obey(message: ToTab): void {
    const { welcome, accept, disconnect, delivered, finish } = message;
    if (welcome) {
      ({ key: this.secret, port: this.redisPort, binding: this.#binding } = welcome);
      this.#isAttached = true;
      this.#review();
    } else if (accept && this.#served) {
      this.#clients.add(accept.client);
      this.#served.link.postMessage({ accept });
      this.#fire("change");
    } else if (accept) this.#tell({ closed: accept });
    else if (disconnect) this.#forget(disconnect.client);
    else if (delivered || finish) this.#served?.link.postMessage(message);
  }

  #pass(message: ArrayBuffer): void {
    const [client, bytes] = unframe(new Uint8Array(message));
    if (this.#clients.has(client)) this.#served?.link.postMessage({ send: { client, bytes } });
  }

  /** Programs reach the workspace that they were given, and only while it is on show. */
  #review(): void {
    const shown = this.#shown;
    this.#binding ??= shown?.binding;
    if (!this.#isAttached || (!shown && this.phase === "attaching")) return;
    if (shown && shown.binding.id === this.#binding?.id && !shown.isStopped) {
      if (shown === this.#served) return;
      this.#enter("serving");
      this.#served = shown;
      this.#tell({ serving: shown.binding });
    } else {
      const paused = shown?.binding.id === this.#binding?.id ? "stopped" : "elsewhere";
      if (paused !== this.phase) this.#tell({ paused });
      this.#enter(paused);
    }
  }

  #enter(phase: Bridge["phase"]): void {
    for (const client of this.#clients) this.#forget(client);
    this.#served = this.focus = undefined;
    this.phase = phase;
    this.#fire("change");
  }

  #close(client: number): void {
    this.#forget(client);
    this.#tell({ closed: { client } });
  }

  #forget(client: number): void {
    if (this.#clients.delete(client)) this.#served?.link.postMessage({ disconnect: { client } });
    this.#fire("change");
  }

  #tell(message: FromTab): void {
    this.#socket?.send(JSON.stringify(message));
  }

  #fire(type: string): void {
    this.#pace(type, () => this.dispatchEvent(new Event(type)));
  }

  /** Never from within the UI's own call, and at a pace that a flood does not raise. */
  #pace(type: string, tell: () => void): void {
    const isResting = this.#resting.has(type);
    this.#resting.set(type, isResting);
    if (isResting) return;
    queueMicrotask(tell);
    setTimeout(() => {
      const isDue = this.#resting.get(type);
      this.#resting.delete(type);
      if (isDue) this.#pace(type, tell);
    }, PACE);
  }
}

/**
 * Attaches this tab, and returns the UI's `openPort`.
 * @param keep Holds the secret over a reload, or lets go of it. It is not held while the page lives, since a duplicate
 *   of the tab would inherit it.
 */
export function attach(secret: string, keep: (secret?: string) => void, openPort: (open: Open) => Link) {
  const bridge = new Bridge(secret);
  keep();
  bridge.connect();
  addEventListener("pagehide", () => {
    if (!bridge.isWanted) return;
    keep(bridge.secret);
    bridge.disconnect("attaching");
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || !bridge.isWanted) return;
    keep();
    bridge.connect();
  });
  return (open: Open) => new Port(bridge, openPort(open), open.name);
}

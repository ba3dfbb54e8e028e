// The build writes engine.js around wasm-bindgen's glue for web/host.

type Open = import("./port.js").Open;

/** web/host/src/local.rs describes this and the next. */
export interface Listener {
  output(client: number, start: number, length: number): void;
  closed(client: number, byShutdown: boolean): void;
  dial(client: number, host: string, port: number): void;
  wake(deadline: number, isAwaited: boolean): void;
}

export interface Local {
  configure(name: string, value: string): string | undefined;
  connect(): number;
  accept(remote: string, local: string, now: number): number;
  dial(): void;
  dialled(client: number, remote: string, local: string, now: number): void;
  unread(client: number, bytes: number): void;
  disconnect(client: number): void;
  inbox(length: number): number;
  receive(client: number, length: number, now: number): void;
  tick(now: number): void;
  transfer(id: number, order: unknown): { transfer: { id: number; news: import("../api/transfers.js").News } }[];
  clock(change: unknown, now: number): import("../api/clock.js").ClockView;
  transferring(): boolean;
  abandon(): void;
  free(): void;
}

export interface Engine {
  /** Instantiates the module, which must happen before any other call. */
  (source: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports & { memory: WebAssembly.Memory }>;
  serve(port: MessagePort, open: Open): void;
  Local: { new (open: Open, listener: Listener): Local; syntax(name: Uint8Array): string | undefined };
}

/**
 * Returns fresh glue, for one instance. If that calls into its second part too soon, `addRest` must instantiate the part
 * there and then, with the first part's exports as the module `""`.
 */
export default function createEngine(addRest?: () => void): Engine;

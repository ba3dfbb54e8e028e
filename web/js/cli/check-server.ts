// The shipped engine on a clock that moves only when asked, for check/src/wasm.rs.

import { readdirSync, readFileSync } from "node:fs";
import type createEngine from "../runtime/engine.js";
import type { Engine, Listener, Local } from "../runtime/engine.js";

/** Fixed, as the seed is, so that a page gets the same replies on every run. */
const START = Date.UTC(2026, 0, 1);

export class CheckServer {
  readonly #glue: Engine;
  readonly #memory: WebAssembly.Memory;
  #engine: Local;
  #now = START;
  #deadline = Infinity;
  #isAwaited = false;
  readonly #clients = new Map<number, { arrived: Uint8Array[]; isOpen: boolean }>();

  static async load(dist: URL): Promise<CheckServer> {
    const assets = new URL(`${readdirSync(dist).find((name) => name.startsWith("assets-"))}/`, dist);
    const create: typeof createEngine = (await import(new URL("engine.js", assets).href)).default;
    const glue = create();
    const compile = (name: string) => WebAssembly.compile(readFileSync(new URL(name, assets)));
    const first = await glue({ module_or_path: await compile("engine.wasm") });
    await WebAssembly.instantiate(await compile("engine-rest.wasm"), { "": first });
    return new CheckServer(glue, first.memory);
  }

  private constructor(glue: Engine, memory: WebAssembly.Memory) {
    this.#glue = glue;
    this.#memory = memory;
    this.#engine = this.#create();
  }

  #create(): Local {
    const listener: Listener = {
      output: (client, start, length) => {
        this.#clients.get(client)?.arrived.push(new Uint8Array(this.#memory.buffer, start, length).slice());
      },
      closed: (id) => {
        const client = this.#clients.get(id);
        if (client) client.isOpen = false;
      },
      dial() {},
      wake: (deadline, isAwaited) => {
        this.#deadline = deadline;
        this.#isAwaited = isAwaited;
      },
    };
    return new this.#glue.Local({ seed: 0 }, listener);
  }

  restart(): void {
    this.#engine.free();
    this.#engine = this.#create();
    this.#clients.clear();
    this.#now = START;
    this.#tick();
  }

  syntax(name: Uint8Array): string | undefined {
    return this.#glue.Local.syntax(name);
  }

  connect(): number {
    const client = this.#engine.connect();
    this.#clients.set(client, { arrived: [], isOpen: true });
    return client;
  }

  send(client: number, bytes: Uint8Array): void {
    if (!this.isOpen(client)) return;
    const inbox = this.#engine.inbox(bytes.length) >>> 0;
    new Uint8Array(this.#memory.buffer).set(bytes, inbox);
    this.#engine.receive(client, bytes.length, this.#now);
  }

  close(client: number): void {
    if (this.isOpen(client)) this.#engine.disconnect(client);
    this.#clients.delete(client);
    this.#tick();
  }

  read(client: number): Uint8Array {
    return Buffer.concat(this.#clients.get(client)?.arrived.splice(0) ?? []);
  }

  isOpen(client: number): boolean {
    return this.#clients.get(client)?.isOpen ?? false;
  }

  wait(milliseconds: number): void {
    const end = this.#now + (milliseconds >>> 0);
    while (this.#deadline <= end) {
      this.#now = Math.max(this.#now, this.#deadline);
      this.#tick();
    }
    this.#now = end;
  }

  nextTimer(): number | undefined {
    return this.#isAwaited ? Math.min(Math.max(this.#deadline - this.#now, 0), 2 ** 32 - 1) : undefined;
  }

  #tick(): void {
    this.#engine.tick(this.#now);
  }
}

// The package's entry, for Node and for browsers.

import { toMillis } from "./clock.js";
import { compileEngine, compileRest } from "./compile.js";
import { Database } from "./database.js";
import createEngine, { type Listener } from "./engine.js";
import { openPort } from "./link.js";
import { LocalTransport } from "./local.js";
import { linesServedBy, withDeviceLimit } from "./port.js";
import { RemoteTransport } from "./remote.js";
import { requireEngineSupport } from "./support.js";
import type { Dialler } from "./transport.js";

export type { Clock } from "./clock.js";
export type { Database, Wire } from "./database.js";
export { type Argument, type Reply, ReplyError } from "./resp.js";
export type { Listener, SubscribeOptions, Subscription, Text } from "./subscriptions.js";
export type {
  ExportOptions,
  Format,
  ImportOptions,
  ModuleKeys,
  Progress,
  Report,
  Source,
  Warning,
} from "./transfers.js";
export { TransferError } from "./transfers.js";
export { OutcomeUnknownError } from "./transport.js";

export interface OpenOptions {
  /** Saves the data in IndexedDB under this name. Without one, it is kept in memory only. */
  name?: string;
  /** In a browser the engine runs in a worker, unless this is false. In Node it runs on the calling thread. */
  worker?: boolean;
  /** An unsigned 32-bit number. The same seed and commands give the same random replies. */
  seed?: number;
  /** Pauses the clock at this time: a Date, or Unix milliseconds. */
  time?: Date | number;
  /** The most data it may hold, in bytes: 512 MiB by default, 128 MiB on a phone, and 2 GiB at most. */
  dataLimit?: number;
  /** Lines of redis.conf, by name. Only for a memory-only database on the calling thread. */
  settings?: Record<string, string>;
}

/** How `glasskey serve` lends its sockets. It is no part of the API, which opens none. */
const DIALLER = Symbol.for("glasskey.dialler");

/** The calling thread cannot wait for a download in the middle of a command, so it takes both parts now. */
async function instantiate() {
  const [glue, [module, rest]] = [createEngine(), await Promise.all([compileEngine(), compileRest()])];
  const first = await glue({ module_or_path: module });
  await WebAssembly.instantiate(rest, { "": first });
  return { glue, memory: first.memory };
}

function checkRange(name: string, value: number | undefined, most: number): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= 0 && value <= most)) {
    throw new RangeError(`${name} must be a whole number from 0 to ${most}`);
  }
}

/** Starts a server of its own. Rejects if `name` is given and nothing can be saved here, as in Node. */
export async function open(options: OpenOptions = {}): Promise<Database> {
  if (typeof options !== "object" || options === null) {
    throw new TypeError('open takes options, such as { name: "notes" }');
  }
  requireEngineSupport();
  if (options.time === undefined) return start(options);
  const time = toMillis(options.time);
  const db = await start(options);
  try {
    await Promise.all([db.clock.pause(), db.clock.set(time)]);
    return db;
  } catch (error) {
    await db.close();
    throw error;
  }
}

async function start(options: OpenOptions & { [DIALLER]?: Dialler }): Promise<Database> {
  const { name, worker = true, seed, dataLimit, settings, [DIALLER]: dialler } = options;
  checkRange("seed", seed, 2 ** 32 - 1);
  checkRange("dataLimit", dataLimit, 2 ** 31);
  if (name !== undefined && (typeof name !== "string" || name === "")) throw new TypeError("name must be some text");
  if (name !== undefined && !("indexedDB" in globalThis)) {
    throw new Error(`Cannot save "${name}": there is no IndexedDB here. Leave out the name to run in memory.`);
  }
  const workspace = withDeviceLimit({ name, seed, dataLimit });
  const inWorker = worker && "Worker" in globalThis && "location" in globalThis;

  if (name === undefined && !inWorker) {
    const { glue, memory } = await instantiate();
    const create = (listener: Listener) => {
      const engine = new glue.Local(workspace, listener);
      if (dialler) engine.dial();
      for (const [setting, value] of Object.entries(settings ?? {})) {
        const refusal = engine.configure(setting, String(value));
        if (refusal) throw new Error(refusal);
      }
      return engine;
    };
    return new Database(new LocalTransport(create, memory, dialler));
  }

  if (settings) throw new TypeError("settings needs worker: false and no name; otherwise use CONFIG SET");
  const transport = new RemoteTransport(openPort(workspace, inWorker ? undefined : servedHere));
  await transport.opened.catch(async (error) => {
    await transport.close();
    throw error;
  });
  return new Database(transport);
}

const servedHere = linesServedBy(async (port, open) => (await instantiate()).glue.serve(port, open));

// The page's one worker, which runs every workspace, and the lines to it.

import { compileEngine, compileRest } from "./compile.js";
import { DISK, PageDisk } from "./page-disk.js";
import { isPrefetchDue, prefetchDue } from "./prefetch.js";
import { Unsupported } from "./support.js";
import { Watchdog } from "./watchdog.js";

/**
 * How to open a workspace: `Open` in protocol/src/message.rs.
 * @typedef {{ name?: string, seed?: number, dataLimit?: number, [DISK]?: PageDisk }} Open
 */

/**
 * A `Request` or an `Event` of protocol/src/message.rs.
 * @typedef {any} Message
 */

/**
 * One instance of a workspace. Its last event is `"ended"` or `{ lost: { cause, message? } }`, unless it is closed
 * first. The cause is a `Cause` of protocol/src/message.rs, or `"failed"` if the engine could not be started.
 * @typedef {object} Line
 * @property {(request: Message, transfer?: Transferable[]) => void} post
 * @property {(abruptly?: boolean) => void} close Ends the workspace without waiting. No more events come. `abruptly`
 *   ends the whole worker, and so any transaction that it is in.
 */

/** @typedef {(open: Open, onEvent: (event: Message) => void) => Line} Dial */

/** @type {Promise<Worker> | undefined} */
let started;
/** @type {WebAssembly.Module | undefined} Kept for the next worker. */
let compiled;
/** @type {WebAssembly.Module | undefined} The engine's second part, likewise. */
let rest;
/** Whether the worker is waiting for it to download. */
let isFetching = false;
/** @type {Watchdog | undefined} Runs while the worker has lines. */
let watchdog;
/** @type {Set<PortLine>} */
const lines = new Set();

/** @type {(() => Worker) | undefined} */
let bundledWorker;

/** @param {() => Worker} start Starts worker.js, wherever a bundler has put it. */
export function startWorkersWith(start) {
  bundledWorker = start;
}

/**
 * Starts the worker, and with it the engine's download. After a failure, the next call tries again.
 * @param {boolean} [compilesHere] Saves the round trips of the worker's script, on a page that may compile wasm.
 */
export function startWorker(compilesHere = false) {
  started ??= spawn(compilesHere).catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}

/** @type {{ createScriptURL(url: string): string } | undefined} */
let policy;

/**
 * Vouches for the worker's script, on a page that requires Trusted Types.
 * @param {string} url
 */
function trusted(url) {
  try {
    policy ??= /** @type {any} */ (globalThis).trustedTypes?.createPolicy("glasskey", { createScriptURL: String });
  } catch {
    // The page allows no policy of this name. Its default one may still let the script through.
  }
  return policy?.createScriptURL(url) ?? url;
}

/**
 * @param {string} url
 * @param {WorkerType} type
 */
function create(url, type) {
  try {
    return bundledWorker?.() ?? new Worker(trusted(url), { type, name: "glasskey" });
  } catch (cause) {
    const isUnvouched = "trustedTypes" in globalThis && !policy && !bundledWorker && cause instanceof TypeError;
    throw new Unsupported(isUnvouched ? "types" : "worker", { cause });
  }
}

/**
 * @param {boolean} compilesHere
 * @returns {Promise<Worker>}
 */
async function spawn(compilesHere) {
  const script = new URL("worker.js", import.meta.url);
  // A worker's own script must be of the page's origin, but what it imports need not be. In a sandboxed frame, only a
  // classic one starts from a blob.
  const source = `onmessage = (first) => import(${JSON.stringify(script.href)})
    .then(() => onmessage(first), (error) => postMessage({ failed: String(error) }));`;
  const shim =
    script.origin === self.origin ? undefined : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = create(shim ?? script.href, shim ? "classic" : "module");
  const settled = new AbortController();
  isFetching = false;
  const fetched = prefetchDue.then(async () => (rest ??= await compileRest())).catch(() => {});
  try {
    compiled = await new Promise((resolve, reject) => {
      const known = Promise.resolve(compiled ?? (compilesHere ? compileEngine() : undefined));
      known.then((compiled) => worker.postMessage({ compiled, rest }), reject);
      worker.onmessage = ({ data }) => (data.compiled ? resolve(data.compiled) : reject(new Error(data.failed)));
      // A refusal looks like a failed download, but for this event, which may come just after.
      const onViolation = (/** @type {SecurityPolicyViolationEvent} */ { effectiveDirective, disposition }) =>
        effectiveDirective === "worker-src" && disposition === "enforce" && reject(new Unsupported("worker"));
      addEventListener("securitypolicyviolation", onViolation, { signal: settled.signal });
      worker.onerror = (event) => setTimeout(reject, 50, new Error(event.message ?? `Could not load ${script}`));
    });
    worker.onmessage = ({ data }) => {
      isFetching = data === "fetching";
      rest ??= data.rest;
      watchdog?.answered();
    };
    // There is no telling which instance threw, or what it left half done.
    worker.onerror = (event) => replace(worker, { cause: "trapped", message: event.message });
    const sent = fetched.then(() => rest && worker.postMessage({ rest }));
    if (isPrefetchDue) await sent;
    return worker;
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    settled.abort();
    if (shim) URL.revokeObjectURL(shim);
  }
}

/**
 * Ends the worker and every line to it. The next line starts another.
 * @param {Worker} worker
 * @param {{ cause: string, message?: string }} why
 */
function replace(worker, why) {
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  started = undefined;
  // All are cut before any is told, since whoever is told may open a new one at once.
  const cut = [...lines];
  for (const line of cut) line.cut();
  for (const line of cut) line.tell({ lost: why });
}

/** @param {Worker} worker */
function watch(worker) {
  return new Watchdog({
    ping: () => worker.postMessage("ping"),
    isFetching: () => isFetching,
    isLoading: () => [...lines].some((line) => !line.loaded),
    onBusy(busy) {
      for (const line of lines) line.tell({ busy });
    },
    onHung: () => replace(worker, { cause: "hung" }),
  });
}

/** A line over a `MessagePort`. It also runs the transactions of the workspace's page-held disk. */
class PortLine {
  #port;
  #disk;
  /** @type {((event: Message) => void) | undefined} */
  #onEvent;
  /** @type {Worker | undefined} */
  #worker;
  #isCut = false;
  loaded = false;

  /**
   * @param {Open} open
   * @param {(event: Message) => void} onEvent
   * @param {(port: MessagePort, open: Open & { denied?: string }, line: PortLine) => Promise<void>} serve
   */
  constructor(open, onEvent, serve) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#disk = open[DISK] ?? new PageDisk();
    this.#onEvent = onEvent;
    port1.onmessage = ({ data }) => this.#hear(data);
    serve(port2, { ...withDeviceLimit(open), denied: this.#disk.denied }, this).catch((error) =>
      this.#end({ lost: { cause: "failed", message: error.message } }),
    );
  }

  /** @param {Worker} worker */
  join(worker) {
    if (this.#isCut) return false;
    this.#worker = worker;
    lines.add(this);
    watchdog ??= watch(worker);
    return true;
  }

  /** @param {Message} message */
  #hear(message) {
    const watching = this.#worker && watchdog;
    if (message === "alive") return watching?.alive();
    watching?.answered();
    if (!Array.isArray(message)) return this.#pass(message);
    // A commit comes with the first event that waited for it. Any other transaction comes alone, and is answered.
    const read = this.#disk.run(message[0]);
    if (message.length === 1) this.#port.postMessage(read);
    else if (message[1]) this.#pass(message[1]);
  }

  /** @param {Message} event */
  #pass(event) {
    if (event.crashed) return this.#end({ lost: { cause: "trapped", message: event.crashed.message } });
    if (event === "ended" || event.lost) return this.#end(event);
    if (event.storage) {
      this.loaded = true;
      this.#disk.denied ??= event.storage.denied?.reason;
    }
    this.tell(event);
  }

  /** @param {Message} event */
  #end(event) {
    if (this.#isCut) return;
    this.cut();
    this.tell(event);
  }

  /** @param {Message} event */
  tell(event) {
    this.#onEvent?.(event);
  }

  cut() {
    this.#isCut = true;
    this.#port.onmessage = null;
    this.#port.close();
    if (lines.delete(this) && lines.size === 0) {
      watchdog?.stop();
      watchdog = undefined;
    }
  }

  /** @type {Line["post"]} */
  post(request, transfer = []) {
    if (request !== "stop") return this.#port.postMessage(request, transfer);
    // Events never come from within a call.
    queueMicrotask(() => this.#worker && this.loaded && !this.#isCut && replace(this.#worker, { cause: "stopped" }));
  }

  close(abruptly = false) {
    this.#onEvent = undefined;
    if (abruptly && this.#worker && !this.#isCut) return replace(this.#worker, { cause: "ownerChanged" });
    // The line stays until the workspace has ended, which may take its disk.
    this.#port.postMessage("close");
  }
}

/**
 * A phone's browser kills a tab long before the usual data limit.
 * @param {Open} open
 * @returns {Open}
 */
export function withDeviceLimit(open) {
  const isPhone = /Mobi/.test(globalThis.navigator?.userAgent);
  return { ...open, dataLimit: open.dataLimit ?? (isPhone ? 128 * 2 ** 20 : undefined) };
}

/**
 * Opens a workspace in this page's worker. Requests may be posted at once: they wait in the port. `"stop"` replaces
 * the worker, and `{ busy }` says when that may be wanted.
 * @type {Dial}
 */
export function openLine(open, onEvent) {
  return new PortLine(open, onEvent, async (port, open, line) => {
    const worker = await startWorker();
    if (line.join(worker)) worker.postMessage({ port, open }, [port]);
  });
}

/**
 * Makes lines to workspaces that `serve` runs on the page's own thread, where nothing can stop them.
 * @param {(port: MessagePort, open: Open) => Promise<void>} serve
 * @returns {Dial}
 */
export function linesServedBy(serve) {
  return (open, onEvent) => new PortLine(open, onEvent, serve);
}

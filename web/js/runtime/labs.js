// The page's end of the labs' worker, which is started, and downloaded, only when the labs are opened.

/** @import { Message } from "./port.js" */

/**
 * Bytes are an `Order` or a `Report` of web/drawings/src/remote.rs. Each ask has one answer.
 * @typedef {Uint8Array | "share" | { open: string } | { port: number, node: number, request: Message }} Ask
 * @typedef {{ report?: Uint8Array, shared?: string, events?: [number, Message][], failed?: string }} Answer
 * @typedef {(kind: "report" | "shared" | "unloaded" | "trapped" | "hung", value: Uint8Array | string) => void} Hear
 */

/** The milliseconds for which the worker may owe an answer. Only a script whose limit was raised takes so long. */
const PATIENCE = 20_000;

export class Labs {
  #worker = new Worker(new URL("labs-worker.js", import.meta.url), { type: "module", name: "glasskey labs" });
  /** @type {Map<number, { onmessage: ((message: { data: Message }) => void) | null }>} */
  #ports = new Map();
  #lastPort = 0;
  #owed = 0;
  #hasStarted = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watch;
  #hear;

  /** @param {Hear} hear */
  constructor(hear) {
    this.#hear = hear;
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#receive({ failed: event.message ?? "" });
  }

  /** @param {Answer} answer */
  #receive({ report, shared, events = [], failed }) {
    if (failed !== undefined) return this.#fail(this.#hasStarted ? "trapped" : "unloaded", failed);
    this.#hasStarted = true;
    this.#owed--;
    this.#rewatch();
    for (const [port, data] of events) this.#ports.get(port)?.onmessage?.({ data });
    if (report) this.#hear("report", report);
    if (shared !== undefined) this.#hear("shared", shared);
  }

  #rewatch() {
    clearTimeout(this.#watch);
    if (this.#owed > 0 && this.#hasStarted) this.#watch = setTimeout(() => this.#fail("hung", ""), PATIENCE);
  }

  /**
   * @param {"unloaded" | "trapped" | "hung"} kind
   * @param {string} message
   */
  #fail(kind, message) {
    this.close();
    this.#hear(kind, message);
  }

  /** @param {Ask} ask */
  ask(ask) {
    this.#worker.postMessage(ask);
    if (++this.#owed === 1) this.#rewatch();
  }

  /** @param {string} address What follows `#lab=`. */
  open(address) {
    this.#ports.clear();
    this.ask({ open: address });
  }

  /**
   * Gives what opens a port to a node of the open lab, which is used as a workspace's is.
   * @param {number} node
   */
  opener(node) {
    return () => {
      const port = ++this.#lastPort;
      const postMessage = (/** @type {Message} */ request) =>
        this.#ports.has(port) && this.ask({ port, node, request });
      const end = { onmessage: null, postMessage };
      this.#ports.set(port, end);
      postMessage("knock");
      return end;
    };
  }

  close() {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#hasStarted = false;
    this.#rewatch();
  }
}

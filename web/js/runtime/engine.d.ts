// The build writes engine.js around wasm-bindgen's glue for web/host.

export interface Engine {
  /** Instantiates the module, which must happen before any other call. */
  (source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(source: { module: WebAssembly.Module }): unknown;
  serve(port: MessagePort, open: import("./port.js").Open): void;
}

/** Returns fresh glue, for one instance. */
export default function createEngine(): Engine;

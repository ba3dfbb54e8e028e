// Compiles the two parts of the engine that lie beside this file.

import { requireCompiler } from "./support.js";

/** Not written in the import, where a bundler for browsers would try to resolve it. */
const FILES = "node:fs/promises";

export const restUrl = () => new URL("./engine-rest.wasm", import.meta.url);

export const compileEngine = once(() => compile(new URL("./engine.wasm", import.meta.url)));
export const compileRest = once(() => compile(restUrl()));

/**
 * Shares one run of `work` between all calls. After a failure, the next call tries again.
 * @template T
 * @param {() => Promise<T>} work
 */
export function once(work) {
  /** @type {Promise<T> | undefined} */
  let run;
  return () =>
    (run ??= work().catch((error) => {
      run = undefined;
      throw error;
    }));
}

/** @param {URL} url */
async function compile(url) {
  requireCompiler();
  if (url.protocol === "file:") {
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ FILES);
    return WebAssembly.compile(await readFile(url));
  }
  return compileFetched(url);
}

/** @param {URL} url */
export async function compileFetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  // Streaming compilation insists on this type, which not every static server sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

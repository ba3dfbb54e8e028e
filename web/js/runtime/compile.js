// Compiles the engine that lies beside this file.

/** Not written in the import, where a bundler for browsers would try to resolve it. */
const FILES = "node:fs/promises";

/** @returns {Promise<WebAssembly.Module>} */
export async function compileEngine() {
  const url = new URL("./engine.wasm", import.meta.url);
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

// Compiles the engine that lies beside this file.

/** @returns {Promise<WebAssembly.Module>} */
export async function compileEngine() {
  const url = new URL("engine.wasm", import.meta.url);
  if (url.protocol === "file:") return WebAssembly.compile(await (await import("node:fs/promises")).readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  // Streaming compilation insists on this type, which not every static server sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

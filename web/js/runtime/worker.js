// Compiles the engine once, and gives each workspace an instance of its own, so that a trap ends only that one.

import createEngine from "./engine.js";

/**
 * @param {WebAssembly.Module} module
 * @param {{ port: MessagePort, open: import("./port.js").Open }} request
 */
async function serve(module, { port, open }) {
  try {
    const engine = createEngine();
    await engine({ module_or_path: module });
    engine.serve(port, open);
  } catch (error) {
    port.postMessage({ crashed: { message: String(error) } });
  }
}

async function compile() {
  const response = await fetch(new URL("engine.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  // Streaming compilation insists on this type, which not every static server sends.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
}

compile().then(
  (module) => {
    self.onmessage = ({ data }) => serve(module, data);
    self.postMessage("ready");
  },
  (error) => self.postMessage({ failed: String(error) }),
);

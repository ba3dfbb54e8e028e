// Compiles the engine once, and gives each workspace an instance of its own, so that a trap ends only that one.

import { compileEngine, restUrl } from "./compile.js";
import createEngine from "./engine.js";

/** @type {WebAssembly.Module | undefined} The engine's second part. The page sends it, unless it is needed sooner. */
let rest;

/** It blocks, since the engine is in the middle of a call. */
function fetchRest() {
  const request = new XMLHttpRequest();
  request.open("GET", restUrl(), false);
  request.responseType = "arraybuffer";
  self.postMessage("fetching");
  try {
    request.send();
    if (request.status !== 200) throw new Error(`${request.responseURL}: HTTP ${request.status}`);
    rest = new WebAssembly.Module(request.response);
    return rest;
  } finally {
    self.postMessage({ rest });
  }
}

/**
 * @param {WebAssembly.Module} module
 * @param {{ port: MessagePort, open: import("./port.js").Open }} request
 */
async function serve(module, { port, open }) {
  try {
    const engine = createEngine(() => {
      try {
        new WebAssembly.Instance(rest ?? fetchRest(), { "": first });
      } catch (error) {
        port.postMessage({ lost: { cause: "unfetched", message: String(error) } });
        throw error;
      }
    });
    const first = await engine({ module_or_path: module });
    engine.serve(port, open);
  } catch (error) {
    port.postMessage({ crashed: { message: String(error) } });
  }
}

// The first message has the modules that the page or an earlier worker has compiled.
self.onmessage = async ({ data }) => {
  try {
    rest = data.rest;
    const compiled = data.compiled ?? (await compileEngine());
    self.onmessage = ({ data }) => {
      if (data === "ping") self.postMessage("pong");
      else if (data.rest) rest ??= data.rest;
      else serve(compiled, data);
    };
    self.postMessage({ compiled });
  } catch (error) {
    self.postMessage({ failed: /** @type {Error} */ (error).message });
  }
};

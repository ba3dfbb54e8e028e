// What a page and its workers hold after a garbage collection, read through DevTools.

/** Runs first in each thread, and gives it `wasmSizes()`. */
function watchWasm() {
  let memories = [];
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...words) => {
      const result = await original(...words);
      const { memory } = (result.instance ?? result).exports;
      if (memory) memories.push(new WeakRef(memory));
      return result;
    };
  }
  globalThis.wasmSizes = () => {
    memories = memories.filter((memory) => memory.deref());
    return memories.map((memory) => memory.deref().buffer.byteLength);
  };
}

export async function installMeters(browser) {
  await browser.addInitScript(watchWasm);
  await browser.route("**/{worker,labs-worker}.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${watchWasm})();\n${await response.text()}` });
  });
}

/** DevTools' `send` for a worker of the page that `devtools` is attached to. */
async function attach(devtools, targetId) {
  const { sessionId } = await devtools.send("Target.attachToTarget", { targetId });
  let last = 0;
  const send = (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++last;
      const hear = (event) => {
        const message = event.sessionId === sessionId && JSON.parse(event.message);
        if (message.id !== id) return;
        devtools.off("Target.receivedMessageFromTarget", hear);
        if (message.error) reject(new Error(message.error.message));
        else resolve(message.result);
      };
      devtools.on("Target.receivedMessageFromTarget", hear);
      const message = JSON.stringify({ id, method, params });
      devtools.send("Target.sendMessageToTarget", { sessionId, message }).catch(reject);
    });
  return { send, detach: () => devtools.send("Target.detachFromTarget", { sessionId }) };
}

/** A thread's JavaScript heap and array buffers, and the size of each wasm memory that it has not let go. */
async function thread(session) {
  // The first collection only schedules the finalisers that free wasm's side of an object.
  await session.send("HeapProfiler.collectGarbage");
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  const { result } = await session.send("Runtime.evaluate", { expression: "wasmSizes()", returnByValue: true });
  return { heap: usedSize, buffers: backingStorageSize, memories: result.value };
}

export async function measure(devtools) {
  const page = await thread(devtools);
  const workers = [];
  for (const { type, targetId } of (await devtools.send("Target.getTargets")).targetInfos) {
    if (type !== "worker") continue;
    const session = await attach(devtools, targetId);
    workers.push(await thread(session));
    await session.detach();
  }
  const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  const kB = (sizes) => Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1000);
  const engines = workers.flatMap(({ memories }) => memories);
  return {
    "Page heap, kB": kB([page.heap]),
    "Page buffers, kB": kB([page.buffers]),
    "Page wasm, kB": kB(page.memories),
    "DOM nodes": nodes,
    Listeners: jsEventListeners,
    Workers: workers.length,
    "Worker heap, kB": kB(workers.map(({ heap }) => heap)),
    "Worker buffers, kB": kB(workers.map(({ buffers }) => buffers)),
    Engines: engines.length,
    "Engine wasm, kB": kB(engines),
  };
}

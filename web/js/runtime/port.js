// The page's one worker, which runs every workspace.

/**
 * How to open a workspace: `Open` in protocol/src/message.rs.
 * @typedef {{ name?: string, seed?: number, dataLimit?: number }} Open
 */

/** @type {Promise<Worker> | undefined} */
let started;

/** Starts the worker, and with it the engine's download. After a failure, the next call tries again. */
export function startWorker() {
  started ??= spawn().catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}

/** @returns {Promise<Worker>} */
async function spawn() {
  const script = new URL("worker.js", import.meta.url);
  // A worker's own script must be of the page's origin, but what it imports need not be.
  const shim =
    script.origin === location.origin
      ? undefined
      : URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" }));
  const worker = new Worker(shim ?? script, { type: "module", name: "glasskey" });
  try {
    await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data === "ready" ? resolve(data) : reject(new Error(data.failed)));
      worker.onerror = (event) => reject(new Error(event.message ?? `Could not load ${script}`));
    });
    return worker;
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    if (shim) URL.revokeObjectURL(shim);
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
 * Opens a workspace. Requests may be posted at once: they wait in the port.
 * @param {Open} open
 * @returns {MessagePort}
 */
export function openPort(open) {
  const { port1, port2: port } = new MessageChannel();
  // A port sent to a worker that never starts is lost, and could not carry the bad news.
  startWorker()
    .then((worker) => worker.postMessage({ port, open: withDeviceLimit(open) }, [port]))
    .catch((error) => port.postMessage({ crashed: { message: error.message } }));
  return port1;
}

// The page's side of web/site/offline-worker.js.

import { startWorker } from "./port.js";
import { prefetchDue } from "./prefetch.js";

const FOLDER = new URL(".", import.meta.url).href;

/**
 * Tells the service worker that this version is in use, until the page is left: a page that held a lock for longer
 * could not enter the back-forward cache.
 * @param {ServiceWorkerRegistration} registration
 */
function hold(registration) {
  const left = new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  navigator.locks.request(FOLDER, { mode: "shared" }, () => {
    registration.active?.postMessage(FOLDER);
    return left;
  });
}

/** Whether a newer version was saved, and this one dropped, while the page was in the back-forward cache. */
async function wasDropped() {
  const page = await caches.match(new URL("..", FOLDER));
  return page !== undefined && !(await caches.match(`${FOLDER}files.json`));
}

/** Whether the files come from the saved copy. */
export function isKeptOffline() {
  // In a sandboxed frame, even asking throws.
  return self.origin !== "null" && Boolean(navigator.serviceWorker?.controller);
}

/** Has this version saved for use offline. A server that wants no copy kept leaves out the link to the manifest. */
export async function keepOffline() {
  if (!document.querySelector("link[rel=manifest]") || !("serviceWorker" in navigator)) return;
  // By then saving takes nothing from the first reply, and finds the wasm in the HTTP cache.
  await Promise.all([startWorker(), prefetchDue]);
  const registration = await navigator.serviceWorker.register(new URL("../offline-worker.js", FOLDER));
  // `ready` would not do: it may be that of another copy, further up the path.
  const starting = registration?.active ? undefined : (registration?.installing ?? registration?.waiting);
  if (starting) await new Promise((resolve) => (starting.onstatechange = () => registration.active && resolve(0)));
  if (!registration?.active) return;
  hold(registration);
  addEventListener("pageshow", async ({ persisted }) => {
    if (!persisted) return;
    if (await wasDropped()) location.reload();
    else hold(registration);
  });
}

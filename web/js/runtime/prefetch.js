// When the second part of each wasm is fetched unasked: as soon as that can no longer delay a first reply.

/** How many milliseconds it leaves for a first command, and then for the other examples on the page. */
export const GRACE = { opened: 2000, replied: 300 };

/** @type {() => void} */
let resolve;
export let isPrefetchDue = false;
/** @type {Promise<void>} */
export const prefetchDue = new Promise((settle) => (resolve = settle));

export function beginPrefetch() {
  isPrefetchDue = true;
  resolve();
}

/** @param {number} grace */
export function schedulePrefetch(grace) {
  if (!isPrefetchDue) setTimeout(beginPrefetch, grace);
}

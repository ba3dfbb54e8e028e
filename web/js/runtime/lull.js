// When the second part of each wasm is fetched unasked: as soon as that can no longer delay a first reply.

/** How many milliseconds an open workspace waits for a first command. */
const GRACE = 2000;

/** @type {() => void} */
let resolve;
export let isLull = false;
/** @type {Promise<void>} */
export const lull = new Promise((settle) => (resolve = settle));

export function beginLull() {
  isLull = true;
  resolve();
}

export function expectLull() {
  if (!isLull) setTimeout(beginLull, GRACE);
}

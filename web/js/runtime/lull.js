// When the second part of each wasm is fetched unasked: as soon as that can no longer delay a first reply.

/** How many milliseconds it leaves for a first command, and then for the other examples on the page. */
export const GRACE = { opened: 2000, replied: 300 };

/** @type {() => void} */
let resolve;
export let isLull = false;
/** @type {Promise<void>} */
export const lull = new Promise((settle) => (resolve = settle));

export function beginLull() {
  isLull = true;
  resolve();
}

/** @param {number} grace */
export function expectLull(grace) {
  if (!isLull) setTimeout(beginLull, grace);
}

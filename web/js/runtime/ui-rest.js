// The second part of the UI's wasm, for web/ui/src/rest.rs.

import { compileFetched, once } from "./compile.js";
import { isPrefetchDue, prefetchDue } from "./prefetch.js";

/** @type {WebAssembly.Exports} */
let first;
let isHere = false;

export const hasRest = () => isHere;

const compileRest = once(() => compileFetched(new URL("./ui-rest.wasm", import.meta.url)));

export const addRest = once(async () => {
  await WebAssembly.instantiate(await compileRest(), { "": first });
  isHere = true;
});

/**
 * Waits for the first part, and for the rest too if the prefetch is due. Whatever needs the rest reports its failure.
 * @param {Promise<WebAssembly.Exports>} starting Gives the first part's exports.
 */
export async function loadParts(starting) {
  if (isPrefetchDue) compileRest().catch(() => {});
  first = await starting;
  const added = prefetchDue.then(addRest).catch(() => {});
  if (isPrefetchDue) await added;
}

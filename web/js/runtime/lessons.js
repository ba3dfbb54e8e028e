// Gets a lesson's file, and has it read by a module that is fetched with the first lesson.

import { compileFetched, once } from "./compile.js";
import { collect, unpack } from "./fragment.js";
import { fetchText } from "./texts.js";

const loadReader = once(async () => {
  const [glue, module] = await Promise.all([
    import("./lesson-glue.js"),
    compileFetched(new URL("lesson.wasm", import.meta.url)),
  ]);
  await glue.default({ module_or_path: module });
  return glue;
});

/**
 * @param {string} address
 * @param {number} limit
 */
async function download(address, limit) {
  const response = await fetch(address, { credentials: "omit", referrerPolicy: "no-referrer" });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  return collect(response.body, limit);
}

/**
 * @param {"course" | "web" | "packed"} kind
 * @param {string} source A file beside this one, an address, or the text of a link.
 * @param {number} limit
 * @returns {Promise<Uint8Array>} What lesson/src/lib.rs makes of it.
 */
export async function readLesson(kind, source, limit) {
  const file = {
    course: async () => new Blob([await fetchText(source)]),
    web: () => download(source, limit),
    packed: () => unpack(source, limit),
  }[kind]();
  const [{ readLesson }, blob] = await Promise.all([loadReader(), file]);
  // The reader words the refusal of one that is too large.
  return readLesson(blob ? new Uint8Array(await blob.arrayBuffer()) : new Uint8Array(limit + 1));
}

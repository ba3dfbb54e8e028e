// Runs the labs. It does nothing unasked, so a page that asks for no frames costs nothing.

import { compileFetched } from "./compile.js";
import { pack, unpack } from "./fragment.js";
import instantiate, { Labs } from "./labs-glue.js";

/** What comes between a lab's name and a run of it, in an address. */
const RUN = "&run=";
/** The most bytes that a link may unpack to, and the most characters that every browser opens. */
const LARGEST = 2 << 20;
const LONGEST = 64_000;

/**
 * @param {Labs} labs
 * @param {string} address
 */
async function open(labs, address) {
  // Without what a sentence or a chat program put after the link.
  const [name = "", run] = address.split(RUN).map((part) => part.replace(/[^\w/-].*/s, ""));
  if (run === undefined) return labs.open(name || address);
  const blob = await unpack(run, LARGEST).catch(() => new Blob());
  labs.openLink(blob && new Uint8Array(await blob.arrayBuffer()));
}

/** @param {Labs} labs */
async function addressOf(labs) {
  const [name, bytes] = labs.link();
  const run = bytes && (await pack(new Blob([bytes]), LONGEST));
  return run ? name + RUN + run : "";
}

/**
 * @param {Labs} labs
 * @param {import("./labs.js").Ask} ask
 */
async function serve(labs, ask) {
  /** @type {import("./labs.js").Answer} */
  const answer = {};
  if (ask === "share") answer.shared = await addressOf(labs);
  else if ("open" in ask) await open(labs, ask.open);
  else if (ask instanceof Uint8Array) answer.report = labs.order(ask);
  else labs.request(ask.port, ask.node, ask.request);
  self.postMessage({ ...answer, events: labs.events() });
  return labs;
}

let turn = compileFetched(new URL("labs.wasm", import.meta.url))
  .then((module) => instantiate({ module_or_path: module }))
  .then(() => new Labs());

// Opening a link takes a while, and what was asked after it waits.
self.onmessage = ({ data }) => {
  turn = turn.then((labs) => serve(labs, data));
  turn.catch((error) => self.postMessage({ failed: String(error) }));
};

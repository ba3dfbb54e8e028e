// The sections that go through the command table. Each has a process of its own, for the sake of its flags.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** A round is too short for V8 to finish optimising either server in the background, so it does so early, and at once. */
const FLAGS = ["--wasm-tiering-budget=100000", "--wasm-sync-tier-up"];
const RUN = fileURLToPath(new URL("run.js", import.meta.url));

const run = (name) => execFileSync(process.execPath, [...FLAGS, RUN, name], { stdio: "inherit" });

export const COMMAND_SECTIONS = Object.fromEntries(
  ["commands", "growth", "vectors"].map((name) => [name, () => run(name)]),
);

// Prints Glasskey's figures beside its peers', from one run. Name sections to run only those: `make bench ONLY=node`.

import { cpus } from "node:os";
import { callRates } from "./call.js";
import { ceilingTimes } from "./ceiling.js";
import { COMMAND_SECTIONS } from "./commands/sections.js";
import { drawingTimes } from "./drawings.js";
import { embedTimes } from "./embed.js";
import { fileTimes } from "./files.js";
import { labTimes } from "./labs.js";
import { limitTimes } from "./limits.js";
import { memorySizes } from "./memory.js";
import { chromiumRates, nodeRates } from "./rates.js";
import { relayRates } from "./relay.js";
import { downloadSizes } from "./size.js";
import { soak } from "./soak/soak.js";
import { comparisonTable, pageTables, table } from "./tables.js";
import { takeOverTimes } from "./take-over.js";
import { tcpRates } from "./tcp.js";
import { uiTimes } from "./ui.js";
import { firstVisit } from "./visit.js";
import { workerTimes } from "./worker.js";

const SECTIONS = {
  node: nodeRates,
  chromium: chromiumRates,
  ...COMMAND_SECTIONS,
  tcp: tcpRates,
  relay: relayRates,
  call: callRates,
  worker: workerTimes,
  files: fileTimes,
  ui: async () => pageTables(await uiTimes()),
  drawings: async () => pageTables(await drawingTimes()),
  labs: async () => pageTables(await labTimes()),
  async embed() {
    const { one, twenty } = await embedTimes();
    comparisonTable("Milliseconds until every example in view has run", [["Twenty examples", twenty, "One", one]]);
  },
  async tabs() {
    const head = ["Origin", "The owner", "Median", "Longest", "Runs with an unknown outcome"];
    table("Milliseconds without an engine when its tab ends", head, await takeOverTimes());
  },
  memory: memorySizes,
  size: downloadSizes,
  visit: firstVisit,
  limits: limitTimes,
};

/** Too long to run unasked. */
const ALL = { ...SECTIONS, ceiling: ceilingTimes, soak };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(ALL, name));
if (unknown) throw new Error(`No section "${unknown}". There are: ${Object.keys(ALL).join(", ")}`);
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of asked.length ? asked : Object.keys(SECTIONS)) await ALL[name]();

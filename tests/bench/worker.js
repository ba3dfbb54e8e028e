// What a page waits for when its engine is in the worker.

import { nativeLoadTime } from "./files.js";
import { inChromium } from "./harness.js";
import { comparisonTable } from "./tables.js";

export async function workerTimes() {
  const [times, native] = [await inChromium("workerTimes"), await nativeLoadTime()];
  comparisonTable("Milliseconds through the worker, in Chromium", [
    ["One GET", times.get, "A bare round trip", times.roundTrip],
    ["One SET, memory only", times.memorySet, "A bare round trip", times.roundTrip],
    ["One saved SET", times.set, "A bare round trip and strict commit", times.commit],
    ["One saved SET among a million keys", times.setAmongMillion, "Among ten", times.setAmongTen],
    ["100,000 saved SETs in a pipeline", times.pipeline, "Memory only", times.memoryPipeline],
    ["Reopening a million keys", times.reopen, "Native Redis loading their RDB", native],
  ]);
}

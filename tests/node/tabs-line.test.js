// The page's line to a shared workspace. tests/browser/tabs.spec.js has it among real tabs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TabLine } from "../../web/js/runtime/tabs-line.js";

test("a closed line keeps its last answers, and nothing of the engine's life after them", () => {
  const told = [];
  const line = new TabLine({}, (event) => told.push(event), undefined, { review() {} });
  line.hear({ storage: "saved" });
  line.post("close");
  for (const event of [{ output: "last" }, "left", { changed: {} }]) line.hear(event);
  line.end("ended");
  assert.deepEqual(told, [{ storage: "saved" }, { output: "last" }, "ended"]);
});

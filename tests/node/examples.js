// The JavaScript examples of the manual, as tests.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./consumer.js";

/**
 * Each has its `name`, whether it is `forBrowsers`, and its `code`, in which a line such as `await f(); // [1, "v"]` has
 * become a call of the global `check(actual, expected)`.
 */
export const EXAMPLES = ["README.md", "docs/api.md"].flatMap((file) => {
  const text = readFileSync(join(ROOT, file), "utf8");
  return [...text.matchAll(/^```js\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    name: `${file}:${text.slice(0, index).split("\n").length}`,
    forBrowsers: code.startsWith("// In a browser"),
    code: code.replace(/^(.*); \/\/ ((?:["[\d-]|null|true|false).*)$/gm, "check($1, $2);"),
  }));
});

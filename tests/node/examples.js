// The manual's examples, for the tests that run them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./consumer.js";

export const READMES = ["README.md", "README.zh-CN.md"];
export const PAGES = [
  ...READMES,
  "CONTRIBUTING.md",
  "tests/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];

export const readPage = (file) => readFileSync(join(ROOT, file), "utf8");

/** The text of each of a page's outermost fences in this language. */
export const fences = (file, language) =>
  [...readPage(file).matchAll(/^(`{3,})(\w*)\n(.*?)\n\1$/gms)].flatMap(([, , mark, text]) =>
    mark === language ? [text] : [],
  );

/**
 * Those in JavaScript. Each has its `name`, whether it is `forBrowsers`, and its `code`, in which a line such as `await f(); // [1, "v"]` has
 * become a call of the global `check(actual, expected)`.
 */
export const EXAMPLES = [...READMES, "docs/api.md"].flatMap((file) => {
  const text = readPage(file);
  return [...text.matchAll(/^```js\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    name: `${file}:${text.slice(0, index).split("\n").length}`,
    forBrowsers: code.startsWith("// In a browser"),
    code: code.replace(/^(.*); \/\/ ((?:["[\d-]|null|true|false).*)$/gm, "check($1, $2);"),
  }));
});

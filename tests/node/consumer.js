// A project outside the checkout that has the package installed.

import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Returns its folder, which the caller removes. The package is copied, since tools treat a link as the user's source. */
export function consumer(files) {
  const folder = mkdtempSync(join(tmpdir(), "glasskey-consumer-"));
  for (const part of ["package.json", "dist", "lib"]) {
    cpSync(join(ROOT, part), join(folder, "node_modules/glasskey", part), { recursive: true });
  }
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files })) {
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

// Which of the files in a folder `glasskey check` reads.

import * as fs from "node:fs";
import { join, resolve } from "node:path";

export const HTML = /\.html?$/i;
const READ = /\.(md|mdx|markdown|html?)$/i;
const OTHER_MARKUP = /\.(rst|adoc|asciidoc|org|ipynb|qmd|rmd|astro|njk|liquid)$/i;
/** How site generators sign a page. */
const SIGNATURE = /<meta[^<>]{0,200}name=["']?generator|<!--\s*(Book generated using mdBook|MkDocs version)/i;

export interface Pages {
  paths: string[];
  /** Built sites, whose sources are the ones to check. */
  generated: string[];
  /** Pages that speak of Redis, in a markup that cannot be checked. */
  unreadable: string[];
}

const holds = (path: string, pattern: RegExp) => pattern.test(fs.readFileSync(path, "latin1"));

/** Each file once, however many links lead to it. A path that was asked for by name is never passed over. */
export function findPages(named: string[], complain: (path: string, error: unknown) => void): Pages {
  const pages: Pages = { paths: [], generated: [], unreadable: [] };
  const seen = new Set<string>();
  const asked = new Set(named.map((path) => resolve(path)));

  function visit(path: string, isNamed: boolean): void {
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: isNamed || READ.test(path) });
      const isPage = READ.test(path) || OTHER_MARKUP.test(path);
      if (!stats || !(isNamed || stats.isDirectory() || (stats.isFile() && isPage))) return;
      const real = stats.isFIFO() ? path : fs.realpathSync.native(path);
      if (seen.has(real)) return;
      seen.add(real);
      if (stats.isDirectory()) enter(path, isNamed || asked.has(resolve(path)));
      else if (!OTHER_MARKUP.test(path)) pages.paths.push(path);
      else if (isNamed || holds(path, /redis|:6379|glasskey-console/i)) pages.unreadable.push(path);
    } catch (error) {
      complain(path, error);
    }
  }

  function enter(folder: string, isNamed: boolean): void {
    const names = fs.readdirSync(folder).sort();
    const isOurDist = ["embed.js", "embed.html", "offline-worker.js"].every((name) => names.includes(name));
    if (isOurDist && !isNamed) return;
    if (!isNamed && names.includes("index.html") && holds(join(folder, "index.html"), SIGNATURE)) {
      pages.generated.push(folder);
      return;
    }
    for (const name of names) if (name !== "node_modules" && !name.startsWith(".")) visit(join(folder, name), false);
  }

  for (const path of named) visit(path, true);
  return pages;
}

// Builds the sites in this folder by following docs/recipes.md.

import { exec } from "node:child_process";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const here = (...path) => join(fileURLToPath(new URL(".", import.meta.url)), ...path);
const MKDOCS = { pages: "docs", command: "mkdocs build --strict", output: "site" };
const GENERATORS = {
  html: { heading: "Plain HTML", output: "." },
  mdbook: { heading: "mdBook", pages: "src", command: "mdbook build", output: "book" },
  mkdocs: { heading: "MkDocs", ...MKDOCS },
  material: { heading: "Material for MkDocs", ...MKDOCS },
  vitepress: { heading: "VitePress", pages: "docs", command: "vitepress build docs", output: "docs/.vitepress/dist" },
  docusaurus: { heading: "Docusaurus", pages: "docs", command: "docusaurus build", output: "build" },
};

const sections = (await readFile(here("../../docs/recipes.md"), "utf8")).split(/^## /m);

/** The fenced blocks under a heading, each with the file that the sentence before it ends by naming. */
function blocksUnder(heading) {
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  const blocks = section.matchAll(/(?:`(?<file>[^`\n]+)`:\n\n)?^(?<fence>`{3,})\w+\n(?<text>.*?)^\k<fence>$/gms);
  return Array.from(blocks, ({ groups }) => groups);
}

/** The settings in a site's recipe, each beside the text of the file that should hold it. */
export function settingsOf(name) {
  const settings = blocksUnder(GENERATORS[name].heading).filter(({ file }) => file);
  return Promise.all(
    settings.map(async ({ file, text }) => ({ text, file: await readFile(here(name, file), "utf8") })),
  );
}

/** The folder that `buildSite` fills with a site's static files. */
export const outputOf = (name) => here(".built", name, GENERATORS[name].output);

/** Builds a site that will be served at `url`. */
export async function buildSite(name, url) {
  const { heading, pages, command } = GENERATORS[name];
  const cwd = here(".built", name);
  await rm(cwd, { recursive: true, force: true });
  await cp(here(name), cwd, { recursive: true });
  if (pages) {
    await cp(here("pages"), join(cwd, pages), { recursive: true });
    const [byHand] = blocksUnder("An element written by hand");
    await writeFile(join(cwd, pages, "rankings.md"), `# Rankings\n\n${byHand.text}\nBack to [Counters](index.md).\n`);
  }
  const PATH = [here("../../.tools/sites/bin"), here("node_modules/.bin"), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, DIST: here("../../dist"), SITE_URL: url };
  const steps = blocksUnder(heading).flatMap(({ file, text }) => (file ? [] : text));
  await promisify(exec)(["set -e", ...steps, command].join("\n"), { cwd, env });
}

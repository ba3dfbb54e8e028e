// Adds embed.js, embed.html and what they fetch to a dist/ that Trunk has built.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
const [dist, sources] = [join(root, "dist"), join(root, "web/js/embed")];
const assetsName = readdirSync(dist).find((name) => name.startsWith("assets-"));
const assets = join(dist, assetsName);

const plugin = {
  name: "glasskey",
  setup({ onResolve, onLoad }) {
    // Only beside the runtime's built copy are the wasm's glue and the version.
    onResolve({ filter: /^\.\.\/runtime\// }, ({ path }) => ({ path: join(assets, basename(path)) }));
    onLoad({ filter: /rest\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true, target: "safari16" });
      return { contents: code.trim(), loader: "text" };
    });
  },
};

const bundle = (entry, folder, stage = "") =>
  build({
    entryPoints: [join(sources, entry)],
    outdir: folder,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    define: { STAGE: JSON.stringify(stage) },
    plugins: [plugin],
  });

await Promise.all([
  bundle("embed.ts", dist, `${assetsName}/stage.js`),
  // As one file it costs one round trip, and can be asked for again after a failure.
  bundle("stage.ts", assets),
  bundle("frame.ts", assets, "stage.js"),
  bundle("frame.css", assets),
]);
const page = readFileSync(join(root, "web/site/embed.html"), "utf8");
writeFileSync(join(dist, "embed.html"), page.replaceAll("@assets", assetsName));

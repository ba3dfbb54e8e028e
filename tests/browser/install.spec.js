// The package as a user gets it, outside the checkout: from `npm pack`, or with INSTALL_FROM=git from the git URL.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { startGlasskeyAt, startPlayground } from "../node/servers.js";
import { test as base, expect, visit } from "./harness.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FROM_GIT = process.env.INSTALL_FROM === "git";
const MINUTE = 60_000;

const run = async (program, words, options) => (await promisify(execFile)(program, words, options)).stdout.trim();
const redisCli = (port, ...words) => run("redis-cli", ["-h", "127.0.0.1", "-p", String(port), ...words]);

/** A PATH with Node, npm and a shell, and so neither Rust nor make. */
async function barePath(folder) {
  mkdirSync(folder);
  for (const name of ["node", "npm", "sh"])
    symlinkSync(await run("sh", ["-c", `command -v ${name}`]), join(folder, name));
  return folder;
}

async function install(cwd) {
  // A user's shell has none of what `npm run` has told this process about the checkout.
  const isFromNpm = (name) => /^npm_(?!config)|local_prefix|loglevel|INIT_CWD/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromNpm(name)));
  let source;
  if (FROM_GIT) {
    source = `git+${pathToFileURL(ROOT)}#${await run("git", ["rev-parse", "HEAD"], { cwd: ROOT })}`;
  } else {
    // Other tests are reading dist/, which `prepare` might rebuild.
    source = `./${await run("npm", ["pack", ROOT, "--ignore-scripts", "--silent"], { cwd, env })}`;
    env.PATH = await barePath(join(cwd, "path"));
  }
  writeFileSync(join(cwd, "package.json"), '{ "type": "module", "private": true }');
  await run("npm", ["install", source, "--prefer-offline", "--no-audit", "--no-fund"], { cwd, env });
}

const test = base.extend({
  serviceWorkers: "allow",
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const cwd = mkdtempSync(join(tmpdir(), "glasskey-install-"));
      try {
        await install(cwd);
        await use({ cwd, bin: join(cwd, "node_modules/.bin/glasskey") });
      } finally {
        rmSync(cwd, { recursive: true });
      }
    },
    { scope: "worker", timeout: (FROM_GIT ? 45 : 2) * MINUTE },
  ],
});

test("it holds one build of the site, the types and the command, and nothing else", ({ project }) => {
  const list = (folder, options) => readdirSync(join(project.cwd, "node_modules/glasskey", folder), options).sort();
  const texts = ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "README.zh-CN.md"];
  expect(list(".")).toEqual([...texts, "bin", "dist", "lib", "package.json"]);
  expect(list("dist").filter((name) => name.startsWith("assets-"))).toHaveLength(1);
  expect(list("dist")).toEqual(expect.arrayContaining(["embed.js", "index.html", "offline-worker.js"]));
  expect(list("lib/api")).toContain("glasskey.d.ts");
  expect(list("lib", { recursive: true }).filter((name) => /^(?!cli).*\.js$/.test(name))).toEqual([]);
});

test("open() works", async ({ project: { cwd } }) => {
  const program = `import { open } from "glasskey";
    const db = await open();
    console.log(await db.call("INCRBY", "n", 42));`;
  writeFileSync(join(cwd, "main.js"), program);
  expect(await run("node", ["main.js"], { cwd, env: { PATH: process.env.PATH } })).toBe("42");
});

test("serve answers redis-cli", async ({ project }) => {
  const { port, stop } = await startGlasskeyAt(project.bin);
  expect(await redisCli(port, "INCRBY", "n", "42").finally(stop)).toBe("42");
});

test("check passes a right reply and fails a wrong one", async ({ project: { cwd, bin } }) => {
  const check = (reply) => {
    writeFileSync(join(cwd, "guide.md"), `\`\`\`redis\n> INCR n\n(integer) ${reply}\n\`\`\`\n`);
    return run(bin, ["check", "guide.md"], { cwd });
  };
  await check(1);
  await expect(check(2)).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("guide.md:") });
});

test("the playground takes redis-cli's commands, and leaves nothing behind on its port", async ({ project, page }) => {
  const { link, port, said, stop } = await startPlayground(["--port", "0"], project.bin);
  try {
    const cli = await visit(page, link);
    await said(/is attached/);
    expect(await redisCli(port, "SET", "from", "outside")).toBe("OK");
    expect(await cli.run("GET from")).toBe('"outside"');
    await expect(page.locator("link[rel=manifest]")).toHaveCount(0);
    expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  } finally {
    await page.close();
    stop();
  }
});

// Servers on free loopback ports, for tests and benchmarks.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/glasskey.js", import.meta.url));

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function start(program, words) {
  const port = await freePort();
  const child = spawn(program, [...words, "--port", String(port)], { stdio: ["ignore", "pipe", "inherit"] });
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => text.includes("Ready to accept") && resolve());
    child.on("error", reject).on("exit", () => reject(new Error(`${program} stopped`)));
  });
  return { port, child, pid: child.pid, stop: () => child.kill("SIGKILL") };
}

export const startGlasskeyAt = (bin, ...settings) => start(process.execPath, [bin, "serve", ...settings]);

export const startGlasskey = (...settings) => startGlasskeyAt(BIN, ...settings);

/**
 * `glasskey` with no subcommand, on ports that the system picks. `said(pattern)` resolves to the next match in what it
 * prints, past the last one found.
 */
export async function startPlayground(words = ["--port", "0"], bin = BIN) {
  const child = spawn(process.execPath, [bin, "--http-port", "0", ...words], { stdio: ["pipe", "pipe", "inherit"] });
  let unread = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    unread += text;
  });
  const said = async (pattern) => {
    while (!pattern.test(unread)) await once(child.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    const match = pattern.exec(unread);
    unread = unread.slice(match.index + match[0].length);
    return match;
  };
  const [, link] = await said(/Open +(\S+)\n/);
  const port = words.includes("--lan") ? undefined : Number((await said(/redis-cli -p (\d+)\n/))[1]);
  return { link, origin: new URL(link).origin, port, child, said, stop: () => child.kill("SIGKILL") };
}

export const startRedis = (...settings) =>
  start("redis-server", [
    "--bind",
    "127.0.0.1",
    "--save",
    "",
    "--dir",
    tmpdir(),
    "--dbfilename",
    "glasskey-unused.rdb",
    ...settings,
  ]);

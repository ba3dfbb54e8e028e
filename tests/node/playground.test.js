// `glasskey` with no subcommand, as far as it can be tested with no browser. tests/browser/programs.spec.js has the rest.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { WebSocket } from "ws";
import { reachableAt } from "../../lib/cli/playground.js";
import { BIN, startPlayground } from "./servers.js";

async function started(t, words) {
  const command = await startPlayground(words);
  t.after(command.stop);
  return command;
}

/** The path goes as it is written. */
async function get(origin, path, headers = {}, method = "GET") {
  const [response] = await once(request(origin, { path, headers, method, agent: false }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

/** Resolves to the socket and its welcome, or to the status that refused it. */
function attach(origin, secret, options = { origin }) {
  const socket = new WebSocket(`${origin.replace("http", "ws")}/bridge/?secret=${secret}`, options);
  return new Promise((resolve, reject) => {
    socket.once("message", (message) => resolve({ socket, ...JSON.parse(message).welcome }));
    socket.on("unexpected-response", (_, response) => resolve(response.resume().statusCode)).on("error", reject);
  });
}

const tokenOf = (link) => link.split("#attach=")[1];
const exchange = (port, bytes) => text(connect(port, "127.0.0.1").end(bytes));
const glasskey = (...words) => spawnSync(process.execPath, [BIN, ...words], { encoding: "utf8", timeout: 20_000 });

test("the site comes with its types, compressed, and cached by what can change", async (t) => {
  const { origin } = await started(t);
  const page = await get(origin, "/?any=query");
  const built = readFileSync(new URL("../../dist/index.html", import.meta.url), "utf8");
  assert.equal(String(page.body), built.replace(/<link rel="manifest".*/, ""));
  assert.equal(page.headers["content-type"], "text/html; charset=utf-8");
  assert.equal(page.headers["cache-control"], "no-cache");
  assert.equal((await get(origin, "/", { "If-None-Match": page.headers.etag })).status, 304);
  for (const [accepted, encoding, unpack] of [
    ["gzip, br", "br", brotliDecompressSync],
    ["br;q=0, gzip;q=0.5", "gzip", gunzipSync],
  ]) {
    const { headers, body } = await get(origin, "/", { "Accept-Encoding": accepted });
    assert.equal(headers["content-encoding"], encoding);
    assert.deepEqual(unpack(body), page.body);
  }
  const { headers } = await get(origin, `/${/assets-\d+/.exec(page.body)}/engine.wasm`, {}, "HEAD");
  assert.equal(headers["content-type"], "application/wasm");
  assert.match(headers["cache-control"], /immutable/);
});

test("nothing outside the site is served, and nothing to another host name", async (t) => {
  const { origin } = await started(t);
  for (const path of [
    "/../package.json",
    "/%2e%2e/package.json",
    "/..\\package.json",
    "/bridge/../main.js",
    "/%",
    "//",
  ]) {
    assert.equal((await get(origin, path)).status, 404, path);
  }
  assert.equal((await get(origin, "/", {}, "POST")).status, 405);
  const { port } = new URL(origin);
  assert.equal((await get(origin, "/", { Host: `localhost:${port}` })).status, 200);
  for (const Host of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, "127.0.0.1"]) {
    assert.equal((await get(origin, "/", { Host })).status, 403, Host);
  }
});

test("attaching takes this Origin, this Host and an unused token", async (t) => {
  const { origin, link, child, said } = await started(t);
  const [token, other] = [tokenOf(link), `other.test:${new URL(origin).port}`];
  for (const options of [
    {},
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { origin: `http://${other}`, headers: { Host: other } },
  ]) {
    assert.equal(await attach(origin, token, options), 403);
  }
  for (const wrong of ["", "undefined", token.slice(1), `${token}x`]) assert.equal(await attach(origin, wrong), 403);
  const first = await attach(origin, token);
  assert.equal(await attach(origin, token), 403);

  child.stdin.write("\n");
  const replaced = once(first.socket, "close");
  const second = await attach(origin, tokenOf((await said(/To attach a tab, open (\S+)\n/))[1]));
  assert.equal((await replaced)[0], 4000);
  assert.equal(await attach(origin, first.key), 403);
  second.socket.close();
  (await attach(origin, second.key)).socket.close();
});

test("with no tab, each command gets an error that says what to do", async (t) => {
  const { port } = await started(t);
  const cli = (words, input) => execFileSync("redis-cli", ["-p", port, ...words], { input, encoding: "utf8" });
  assert.match(cli(["PING"]), /^ERR no Glasskey tab is attached: open the link/);
  assert.equal(cli([], "PING\nGET k\n").match(/no Glasskey tab/g).length, 2);
  const pipeline = "*2\r\n$3\r\nGET\r\n$5\r\n*1\r\n\n\r\n\r\nPING\r\n*2\r\n$4\r\nECHO\r\n$0\r\n\r\n*1\r\n$4\r\nPI";
  assert.equal((await exchange(port, pipeline)).match(/^-ERR/gm).length, 3);
});

test("with no tab, HTTP sent to the Redis port gets no answer", async (t) => {
  const { port, said } = await started(t);
  for (const line of ["GET / HTTP/1.1", "POST / HTTP/1.1", "OPTIONS * HTTP/1.1"]) {
    assert.equal(await exchange(port, `${line}\r\nHost: localhost\r\n\r\nPING\r\n`), "");
  }
  await said(/Dropped an HTTP request/);
});

test("--lan serves the site, and neither the bridge nor a way to attach", async (t) => {
  const { origin, link, said } = await started(t, ["--lan", "--bind", "127.0.0.1", "--allow-host", "Class.test"]);
  assert.equal(link, `${origin}/`);
  await said(/no Redis port/);
  for (const [Host, status] of Object.entries({ "192.0.2.7:7379": 200, "class.test": 200, "other.test": 403 })) {
    assert.equal((await get(origin, "/", { Host })).status, status, Host);
  }
  assert.equal((await get(origin, "/bridge/bridge.js")).status, 404);
  assert.equal(await attach(origin, ""), 404);
  const interfaces = {
    lo: [{ address: "127.0.0.1", family: "IPv4", internal: true }],
    wifi: [
      { address: "fe80::1", family: "IPv6", internal: false },
      { address: "192.0.2.7", family: "IPv4", internal: false },
    ],
  };
  assert.deepEqual(reachableAt("0.0.0.0", interfaces), ["192.0.2.7"]);
});

test("a port in use, or a mistake on the command line, is named", async (t) => {
  const { port } = await started(t);
  const free = ["--port", "0", "--http-port", "0"];
  for (const [words, status, cause] of [
    [[...free, "--port", port], 1, new RegExp(`Port ${port} is in use.* --port`)],
    [[...free, "--http-port", port], 1, new RegExp(`Port ${port} is in use.* --http-port`)],
    [[...free, "--port", "lots"], 1, /--port takes a whole number/],
    [[...free, "--bind", "127.0.0.1"], 1, /go with --lan/],
    [[...free, "--lan", "--bind", "127.0.0.1"], 1, /--lan opens no Redis port/],
    [[...free, "--prot", "1"], 2, /--prot/],
    [["sevre"], 2, /no command "sevre"/],
  ]) {
    const result = glasskey(...words);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, cause);
  }
});

test("--help and --version", () => {
  assert.match(glasskey("--help").stdout, /--http-port.*--lan.*glasskey serve/s);
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
  assert.equal(glasskey("--version").stdout, `${version}\n`);
});

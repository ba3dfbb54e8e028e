// `glasskey serve`, driven by real clients.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import Redis from "ioredis";
import { BIN, startGlasskey } from "./servers.js";

async function served(t, ...settings) {
  const server = await startGlasskey(...settings);
  t.after(server.stop);
  return server.port;
}

const cli = (port, words, input) => execFileSync("redis-cli", ["-p", port, ...words], { input }).toString();

test("redis-cli runs commands, pipes and scans", async (t) => {
  const port = await served(t, "--set-max-intset-entries", "2");
  assert.equal(cli(port, ["SADD", "s", "1", "2", "3"]), "3\n");
  assert.equal(cli(port, ["OBJECT", "ENCODING", "s"]), "listpack\n");
  const sets = Array.from({ length: 5000 }, (_, n) => `SET key:${n} ${n}\r\n`).join("");
  assert.match(cli(port, ["--pipe"], sets), /errors: 0, replies: 5000/);
  assert.equal(new Set(cli(port, ["--scan", "--pattern", "key:*"]).trim().split("\n")).size, 5000);
});

test("ioredis connects, transacts, blocks and subscribes", async (t) => {
  const port = await served(t);
  const [first, second] = [new Redis(port, "127.0.0.1"), new Redis(port, "127.0.0.1")];
  t.after(() => [first, second].map((client) => client.disconnect()));
  assert.deepEqual(await first.multi().incr("n").get("n").exec(), [
    [null, 1],
    [null, "1"],
  ]);
  const popped = second.blpop("jobs", 0);
  await first.rpush("jobs", "mail");
  assert.deepEqual(await popped, ["jobs", "mail"]);
  await second.subscribe("news");
  const [message] = await Promise.all([once(second, "message"), first.publish("news", "你好")]);
  assert.deepEqual(message, ["news", "你好"]);
});

test("CLIENT LIST has each socket's addresses, and no other connection", async (t) => {
  const port = await served(t);
  const socket = connect(port, "127.0.0.1");
  t.after(() => socket.destroy());
  socket.write("CLIENT LIST\r\n");
  const [, ...lines] = String((await once(socket, "data"))[0])
    .trim()
    .split("\n");
  assert.equal(lines.length, 1);
  assert.ok(lines[0].includes(` addr=127.0.0.1:${socket.localPort} laddr=127.0.0.1:${port} `), lines[0]);
});

test("HTTP sent to the port runs nothing", async (t) => {
  const port = await served(t);
  const socket = connect(port, "127.0.0.1").resume();
  socket.write("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nSET k v\r\n");
  await once(socket, "close");
  assert.equal(cli(port, ["DBSIZE"]), "0\n");
});

test("SHUTDOWN ends the process, even with another client connected", async (t) => {
  const { port, child, stop } = await startGlasskey();
  t.after(stop);
  const idle = connect({ port, host: "127.0.0.1", allowHalfOpen: true }).resume();
  t.after(() => idle.destroy());
  await once(idle, "connect");
  const exit = once(child, "exit");
  assert.equal(cli(port, ["SHUTDOWN", "NOSAVE"]), "");
  assert.deepEqual(await exit, [0, null]);
});

test("a mistake on the command line is named", async (t) => {
  const port = await served(t);
  for (const [words, cause] of [
    [["--port", String(port)], /is in use/],
    [["--port", "lots"], /--port takes a whole number/],
    [["--bind", "0.0.0.0", "--port", "lots"], /add --requirepass/],
    [["6379"], /Expected a setting/],
    [["--no-such-thing", "1"], /no-such-thing/],
  ]) {
    const { status, stderr } = spawnSync(process.execPath, [BIN, "serve", ...words]);
    assert.equal(status, 1);
    assert.match(stderr.toString(), cause);
  }
});

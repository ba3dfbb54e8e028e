// Small files for the tests of imports, and real Redis to read exports.

import { execFileSync } from "node:child_process";
import { startRedis } from "./servers.js";

const short = (text) => Buffer.concat([Buffer.of(Buffer.byteLength(text)), Buffer.from(text)]);

/** An RDB file of these records, with no checksum. */
export const rdb = (...records) =>
  Buffer.concat([Buffer.from("REDIS0011"), ...records, Buffer.of(0xff), Buffer.alloc(8)]);

export const string = (key, value) => Buffer.concat([Buffer.of(0), short(key), short(value)]);

/** When the file was saved, in Unix seconds. */
export const savedAt = (second) => Buffer.concat([Buffer.of(0xfa), short("ctime"), short(String(second))]);

export const database = (number) => Buffer.of(0xfe, number);

/** It expired a millisecond into 1970. */
export const expired = (record) => Buffer.concat([Buffer.of(0xfc, 1, 0, 0, 0, 0, 0, 0, 0), record]);

/** A key of RedisJSON's type, whose id is nine letters of six bits and a version. */
export function jsonKey(key) {
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const id = Buffer.alloc(8);
  id.writeBigUInt64BE(
    ([..."ReJSON-RL"].reduce((bits, c) => (bits << 6n) | BigInt(letters.indexOf(c)), 0n) << 10n) | 3n,
  );
  return Buffer.concat([Buffer.of(7), short(key), Buffer.of(0x81), id, Buffer.of(5), short("{}"), Buffer.of(0)]);
}

/** An RDB file that takes many steps to load. */
export const manyKeys = (count) =>
  rdb(Buffer.concat(Array.from({ length: count }, (_, index) => string(`key:${index}`, "x".repeat(40)))));

export const aof = (...commands) =>
  Buffer.from(
    commands
      .map((command) => command.split(" "))
      .map((words) => `*${words.length}\r\n${words.map((word) => `$${word.length}\r\n${word}\r\n`).join("")}`)
      .join(""),
  );

/** The files of a multi-part AOF in which `n` ends as 3, by name. */
export const AOF_PARTS = {
  "appendonly.aof.2.incr.aof": aof("SELECT 0", "INCRBY n 2"),
  "appendonly.aof.manifest": Buffer.from(
    "file appendonly.aof.1.base.rdb seq 1 type b\nfile appendonly.aof.2.incr.aof seq 2 type i\n",
  ),
  "appendonly.aof.1.base.rdb": rdb(string("n", "1")),
};

/** Starts redis-server, lends `use` its redis-cli, and stops it. */
export async function withRedis(settings, use) {
  const server = await startRedis("--enable-debug-command", "yes", ...settings);
  const address = ["-h", "127.0.0.1", "-p", String(server.port)];
  try {
    return await use((words, input) =>
      execFileSync("redis-cli", [...address, ...words], { input })
        .toString()
        .trim(),
    );
  } finally {
    server.stop();
  }
}

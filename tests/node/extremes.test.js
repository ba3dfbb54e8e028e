// The shipped wasm has a 32-bit `usize`, so a number that wraps shows only here: as a trap, or as another reply than
// real Redis gives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { KINDS, SMALL } from "../bench/commands/data.js";
import { readTable } from "../bench/commands/table.js";
import { casesOf, setUp, subjectsOf } from "./extremes/forms.js";
import { agree, isError, isNear, isOursAlone } from "./extremes/leeway.js";
import { BLOCKING, LUA, LUA_OURS_ALONE, UNTYPED, UNTYPED_OURS_ALONE } from "./extremes/lines.js";
import { EXTREMES, variantsOf } from "./extremes/numbers.js";
import { play, startOurs, startReal } from "./extremes/pair.js";

/** So that no string takes more than a megabyte. limits.test.js has those that do. */
const SHORT_STRINGS = "CONFIG SET proto-max-bulk-len 1mb";
/** Takes back what a command without keys may have done to its connection. */
const RESTORE_CONNECTION = ["HELLO 2", "SELECT 0", "CLIENT UNPAUSE", "CLIENT TRACKING OFF", "HOTKEYS STOP"];

/** The reads that show all of a key. A digest would walk an array's empty places. */
function reads({ group }, { kind = "" }, key) {
  if (group === "array" || kind === "array") return [`ARSCAN ${key} 0 18446744073709551614`, `ARNEXT ${key}`];
  const all = [`PEXPIRETIME ${key}`, `DEBUG DIGEST-VALUE ${key}`];
  if (group === "stream") all.push(`XINFO STREAM ${key} FULL`);
  if (group === "hash") all.push(`HPEXPIRETIME ${key} FIELDS 1 v000000000000015`);
  return all;
}

/** A transaction, in which time stands still and nothing blocks. A write gets a copy of the key to itself. */
function transaction(row, subject, words, number) {
  const own = (word) => (row.writes && /^(key|other|destination)$/.test(word) ? `${word}:${number}` : word);
  const keys = row.writes ? ["key", "other", "destination"].filter((key) => words.includes(key)) : [];
  const copies = keys.map((key) => ["COPY", key, own(key)]);
  const looks = keys.flatMap((key) => reads(row, subject, own(key)));
  const after = row.keyFlags.length ? looks : RESTORE_CONNECTION;
  return { words, looks, at: copies.length, commands: ["MULTI", ...copies, words.map(own), ...after, "EXEC"] };
}

/** The command's own reply and those of the looks, from the replies to its transaction. */
function outcome({ at, looks }, replies) {
  const results = replies.at(-1);
  if (isError(results)) return { reply: replies.find(isError), seen: [] };
  return { reply: results[at], seen: results.slice(at + 1, at + 1 + looks.length) };
}

/** Plays `commands`, and blames `words` for a trap. */
const survive = (ours, words, ...commands) =>
  play(ours, ...commands).catch((error) => assert.fail(`${words.join(" ")}: ${error}`));

const assertNone = (faults) =>
  assert.ok(faults.length === 0, faults.map((fault) => JSON.stringify(fault).slice(0, 900)).join("\n"));

const everyKind = () => Object.entries(KINDS).flatMap(([kind, build]) => build(kind, { ...SMALL, elements: 16 }, 0));

async function playRow(t, real, row, subject, isThorough) {
  const ours = await startOurs(t, { time: Date.now(), settings: { appendonly: "yes" } });
  const [payload] = (await play(ours, SHORT_STRINGS, ...setUp(subject), "DUMP key")).slice(-1);
  // A database from `open` dials nobody. Its commands still name only this test's own server.
  const given = { host: "127.0.0.1", ip: "127.0.0.1", port: real.port, "serialized-value": payload ?? "none" };
  const cases = [...casesOf(row, subject, given, isThorough)].map((words, n) => transaction(row, subject, words, n));
  const shared = cases.filter(({ words }) => !isOursAlone(row, words));
  const theirs = play(real, ...setUp(subject), ...shared.flatMap(({ commands }) => commands));
  for (const it of cases) {
    Object.assign(it, outcome(it, await survive(ours, it.words, ...it.commands)));
  }

  const [replies, faults] = [await theirs, []];
  let next = setUp(subject).length;
  for (const it of shared) {
    const { reply, seen } = outcome(it, replies.slice(next, next + it.commands.length));
    next += it.commands.length;
    if (!agree(row, subject, it.reply, reply)) faults.push([it.words.join(" "), it.reply, reply]);
    else if (row.name !== "spop" && !isNear(it.seen, seen)) faults.push([it.words.join(" "), it.seen, seen]);
  }

  const written = cases.filter(({ seen }) => seen.length > 0);
  for (const restart of written.length ? ["DEBUG LOADAOF", "DEBUG RELOAD"] : []) {
    const [answer, ...later] = await play(ours, restart, ...written.flatMap(({ looks }) => looks));
    if (answer !== "OK") faults.push([restart, answer]);
    for (const { words, seen } of written) {
      const kept = later.splice(0, seen.length);
      if (!isNear(kept, seen)) faults.push([`${words.join(" ")}, after ${restart}`, kept, seen]);
    }
  }
  await ours.db.close();
  return { count: cases.length, faults: faults.map((fault) => [subject, ...fault]) };
}

test("each form of each command replies as Redis does, and its writes survive a restart", async (t) => {
  const real = await startReal(t);
  await play(real, SHORT_STRINGS);
  const played = [];
  for (const row of await readTable(await startOurs(t))) {
    if (casesOf(row, subjectsOf(row)[0], {}, false).next().done) continue;
    for (const [index, subject] of subjectsOf(row).entries()) {
      played.push(await playRow(t, real, row, subject, index === 0));
    }
  }
  assertNone(played.flatMap(({ faults }) => faults));
  const total = played.reduce((sum, { count }) => sum + count, 0);
  assert.ok(total > 80_000, `only ${total} cases`);
});

test("numbers that the table's syntax does not show fail where they do on Redis", async (t) => {
  const [ours, real, faults] = [await startOurs(t), await startReal(t), []];
  for (const line of [...UNTYPED, ...UNTYPED_OURS_ALONE]) {
    for (const words of variantsOf(line)) {
      const commands = ["MULTI", "FLUSHALL", "SET key text", "RPUSH list a b", words, "EXEC"];
      const reply = (await survive(ours, words, ...commands)).at(-1).at(-1);
      if (UNTYPED_OURS_ALONE.includes(line)) continue;
      const theirs = (await play(real, ...commands)).at(-1).at(-1);
      if ([reply, theirs].some(isError) && reply !== theirs) faults.push([words.join(" "), reply, theirs]);
    }
  }
  assertNone(faults);
});

test("a long timeout does not wrap into a short one", async (t) => {
  for (const words of BLOCKING.flatMap((line) => variantsOf(line))) {
    if (!words.some((word) => word >= 2 ** 30)) continue;
    const { db } = await startOurs(t, { time: 1.8e12 });
    const heard = [];
    const line = `${words.join(" ")}\r\nPING\r\n`;
    db.connect((bytes) => heard.push(Buffer.from(bytes).toString())).send(Buffer.from(line));
    await db.clock.advance(2 ** 30 - 1);
    assert.match(heard.join(""), /^(-ERR .*\r\n\+PONG\r\n|\+OK\r\n|)$/, line);
    await db.close();
  }
});

test("a setting takes the numbers that Redis's does, and the data is the same under each", async (t) => {
  const [ours, real, faults] = [await startOurs(t, { time: 1.8e12 }), await startReal(t), []];
  const [all, ...built] = await play(ours, "CONFIG GET *", ...everyKind(), "DEBUG DIGEST");
  for (let at = 0; at < all.length; at += 2) {
    const [name, usual] = all.slice(at);
    // A real server would listen on the port, ask the system for the files, or set a timer on itself.
    if (!/^-?\d+$/.test(usual) || /port$|maxclients|watchdog/.test(name)) continue;
    for (const number of EXTREMES) {
      const [set, reset] = [number, usual].map((value) => ["CONFIG", "SET", name, value]);
      const commands = ["MULTI", set, `CONFIG GET ${name}`, reset, "EXEC"];
      const [[reply, shown]] = (await survive(ours, set, ...commands)).slice(-1);
      const [[theirs, theirShown]] = (await play(real, ...commands)).slice(-1);
      if (!name.startsWith("bf-") && name !== "script-time-limit") {
        if (reply !== theirs || (reply === "OK" && shown[1] !== theirShown[1]))
          faults.push([set, reply, shown, theirs, theirShown]);
      }
      if (reply !== "OK" || number < 2 ** 30 || name.startsWith("bf-")) continue;
      const replies = await survive(ours, set, set, "FLUSHALL", ...everyKind(), "DEBUG RELOAD", "DEBUG DIGEST", reset);
      if (replies.at(-2) !== built.at(-1)) faults.push([set, replies.find(isError)]);
    }
  }
  assertNone(faults);
});

test("Lua's library gives what Redis's does", async (t) => {
  const [ours, real, faults] = [await startOurs(t, { dataLimit: 4 << 20 }), await startReal(t), []];
  const spelt = { inf: "(1/0)", "-inf": "(-1/0)", nan: "(0/0)" };
  for (const line of [...LUA, ...LUA_OURS_ALONE]) {
    const isAlone = LUA_OURS_ALONE.includes(line);
    await play(ours, `CONFIG SET script-time-limit ${isAlone ? 50 : 60_000}`);
    for (const parts of variantsOf(line, (text) => text.split(/\b(_)\b/))) {
      const call = parts.map((part) => spelt[part] ?? part).join("");
      const script = `local s, t = 'hello', {1, 2, 3} local r = {pcall(function() return ${call} end)}
        for n = 1, #r do r[n] = tostring(r[n]):sub(1, 200) end return {r, #t}`;
      const [reply] = await survive(ours, [call], ["EVAL", script, 0]);
      if (isAlone) {
        if (isError(reply)) assert.match(reply, /Script stopped at the (time|memory) limit/, call);
        continue;
      }
      const [theirs] = await play(real, ["EVAL", script, 0]);
      if (!isDeepStrictEqual(reply, theirs)) faults.push([call, reply, theirs]);
    }
  }
  assertNone(faults);
});

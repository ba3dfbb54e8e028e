// How soon a command that asks for too much ends, or one that only just fits.

import { open } from "glasskey";
import { bomb, EXCESSES, typed } from "../node/excesses.js";
import { rdb } from "../node/files.js";
import { best } from "./harness.js";
import { timePlayground } from "./playground.js";
import { table } from "./tables.js";

const script = (title, source) => ({ title, setUp: [], command: ["EVAL", source, 0] });
const CASES = [
  ...EXCESSES,
  { title: "SETRANGE at 512 MB, which fits", setUp: [], command: ["SETRANGE", "k", 512e6, "x"] },
  { title: "BF.RESERVE of 520 MB, which fits", setUp: [], command: ["BF.RESERVE", "k", 0.01, 38e7] },
  { title: "SRANDMEMBER of -1 million, which fits", setUp: [["SADD", "k", "a"]], command: ["SRANDMEMBER", "k", -1e6] },
  script("A script that never ends", "while true do end"),
  script("A script that fills its memory with tables", "local t = {} for n = 1, 1e9 do t[n] = {} end"),
];

async function inNode(setUp, work) {
  let db;
  const before = async () => {
    await db?.close();
    db = await open();
    for (const words of setUp) await db.call(...words);
  };
  const time = await best(() => work(db).catch(() => {}), before);
  await db.close();
  return time.toFixed(0);
}

export async function limitTimes() {
  const { times } = await timePlayground(
    () => {},
    async ({ page, cli, time }) => {
      for (const { title, setUp, command } of CASES) {
        await cli.run("ACL SETUSER default allkeys", "FLUSHALL", ...setUp.map(typed));
        await cli.input.fill(typed(command));
        await time(title, ["keydown", '.gk-log[aria-busy="false"]', ""], () => page.keyboard.press("Enter"));
        await cli.input.fill("PING");
        await time(`after ${title}`, ["keydown", ".gk-reply", "PONG"], () => page.keyboard.press("Enter"));
      }
    },
  );
  const rows = [];
  for (const { title, setUp, command } of CASES) {
    const inConsole = [title, `after ${title}`].map((name) => times[name][0].toFixed(0));
    rows.push([title, await inNode(setUp, (db) => db.call(...command)), ...inConsole]);
  }
  for (const [title, count] of [
    ["one string", 1],
    ["2,000 strings", 2000],
  ]) {
    const file = rdb(...bomb(count));
    rows.push([`An RDB that unpacks to 2.1 GB, in ${title}`, await inNode([], (db) => db.import(file)), "", ""]);
  }
  table("At the limits, in milliseconds", ["Case", "In Node", "In the console", "The next command there"], rows);
}

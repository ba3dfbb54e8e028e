// The README's first command.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { ROOT } from "../node/consumer.js";
import { freePort } from "../node/servers.js";
import { expect, test, visit } from "./harness.js";

test("make start serves a playground that saves", async ({ page }) => {
  // It links the site again, and gives way to the tests beside it.
  test.setTimeout(15 * 60_000);
  const port = await freePort();
  const make = spawn("nice", ["make", "start", `PORT=${port}`], { cwd: ROOT, detached: true, stdio: "pipe" });
  const ended = once(make, "exit");
  try {
    await new Promise((resolve, reject) => {
      let said = "";
      for (const output of [make.stdout, make.stderr]) {
        output.on("data", (text) => {
          said += text;
          if (said.includes(`http://127.0.0.1:${port}`)) resolve();
        });
      }
      ended.then(() => reject(new Error(said)));
    });
    const url = `http://127.0.0.1:${port}/`;
    expect(await (await visit(page, url)).run("SET k v")).toBe("OK");
    expect(await (await visit(page, url)).run("GET k")).toBe('"v"');
    await page.close();
  } finally {
    if (make.exitCode === null) process.kill(-make.pid);
    await ended;
  }
});

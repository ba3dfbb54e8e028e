// The limits as a saved workspace's console meets them.

import { EXCESSES, GLOBS, typed } from "../node/excesses.js";
import { fillAndRecover } from "./ceiling.js";
import { addConsole, expect, test, visit } from "./harness.js";

test("each excess ends in its result or its error, and the workspace goes on saving", async ({ page, cli, site }) => {
  for (const { title, setUp, command, outcome } of EXCESSES) {
    const reply = await cli.run(...[...setUp, command].map(typed));
    if (outcome instanceof RegExp) expect(reply.replace("(error) ", ""), title).toMatch(outcome);
    else expect(reply, title).toContain("(empty array)");
    await cli.run("ACL SETUSER default allkeys", "DEL k");
  }
  await cli.run("SET last kept");
  expect(await (await visit(page, site)).run("GET last")).toBe('"kept"');
});

test("the key browser's filter takes a slow pattern, and no more than the engine would", async ({ page, cli }) => {
  await cli.run(`EVAL "redis.call('mset', ('a'):rep(1e6), 1, ('a'):rep(5000) .. 'b', 1)" 0`);
  const [filter, rows] = [page.getByRole("searchbox", { name: "Filter keys" }), page.getByRole("treeitem")];
  await expect(rows).toHaveCount(2);
  await filter.fill(`*${"a?".repeat(1900)}b`);
  await expect(rows).toHaveCount(1);
  await filter.fill(GLOBS.TOO_LONG);
  expect((await filter.inputValue()).length).toBe(4000);
});

test("a console that is flooded with messages is dropped, and can be used again", async ({ page, cli }) => {
  const subscriber = await addConsole(page);
  await subscriber.run("SUBSCRIBE news");
  const flood = "local text = ('x'):rep(1e6) for n = 1, 40 do redis.call('publish', 'news', text) end";
  expect(await cli.run(`EVAL "${flood}" 0`, "PUBLISH news more")).toBe("(integer) 0");
  expect(await subscriber.run("PING")).toBe("PONG");
});

for (const [name, size] of [
  ["a few large values", 900_000],
  ["many small keys", 16],
]) {
  test(`a workspace full of ${name} reopens, exports and deletes`, async ({ launch, site }) => {
    await fillAndRecover({ launch, site, size, dataLimit: 4 << 20, step: test.step });
  });
}

// The playground's response times, with a million keys and a million-element list.

import { timePlayground } from "./playground.js";

async function fill() {
  for (let first = 0; first < 1e6; first += 1e5) {
    const numbers = Array.from({ length: 1e5 }, (_, n) => first + n);
    const sets = numbers.map((n) => ["SET", `${["user", "order", "session", "cart"][n % 4]}:${n}`, `value-${n}`]);
    await db.pipeline([...sets, ["RPUSH", "big", ...numbers.map((n) => `element-${n}`)]]);
  }
  await db.call("SETRANGE", "text", 12e6, "end");
}

async function flood() {
  for (let batch = 0; batch < 1000; batch++) {
    await db.pipeline(Array.from({ length: 100 }, (_, n) => ["SET", `user:${4 * (batch * 100 + n)}`, batch]));
  }
}

export const uiTimes = () =>
  timePlayground(fill, async ({ page, cli, other, time, during }) => {
    const [tree, filter] = [page.getByRole("tree"), page.getByRole("searchbox", { name: "Filter keys" })];
    const read = async (name, line, reply) => {
      await cli.input.fill(line);
      await time(name, ["keydown", ".gk-reply", reply], () => page.keyboard.press("Enter"));
    };
    const scroll = async () => {
      await tree.hover();
      for (let turn = 0; turn < 80; turn++) await page.mouse.wheel(0, turn % 8 ? 400 : 300_000);
    };

    for (let n = 0; n < 40; n++)
      await read("Enter to the reply of GET", `GET user:${n * 24_996}`, `value-${n * 24_996}"`);
    for (let n = 1; n <= 20; n++) {
      await read(
        "Enter to the reply of LRANGE, 20 of a million",
        `LRANGE big ${n * 40_000} ${n * 40_000 + 19}`,
        `-${n * 40_000}"`,
      );
    }
    for (const line of ["GET session:123456", "LRANGE big 0 10", "zadd board NX CH 5 ann", "HGETALL user:40"]) {
      for (const key of line) await time("A keystroke", ["keydown"], () => page.keyboard.press(key));
      await cli.input.clear();
    }
    for (const text of ["order:77", "cart:5", "8888", "session:*14", "user:31"]) {
      await time("The filter's first results", ["input", "[role=tree]", text.replace(/.*[:*]/, "")], () =>
        filter.fill(text),
      );
      await filter.clear();
      await tree.getByText("big").waitFor();
    }
    await during("A reply of a million elements, and one of 12 MB", () =>
      cli.run("LRANGE big 0 -1", "GET text", "CLEAR", "LLEN big"),
    );
    await tree.getByRole("treeitem", { name: /^user/ }).click();
    await during("Scrolling through the keys", scroll);
    await during("100,000 SETs from another tab", () => other.evaluate(flood));
    await page.getByRole("button", { name: "Monitor", exact: true }).click();
    await during("The same, with the monitor open", () => other.evaluate(flood));
    await during("A repeat prefix of a million SETs", async () => {
      await time("`1000000 SET new:{i} v`", ["keydown", ".gk-entry", "Ran 1,000,000"], () =>
        cli.send("1000000 SET new:{i} v"),
      );
    });
  });

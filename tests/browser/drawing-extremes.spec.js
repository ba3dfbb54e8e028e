// In wasm `usize` has 32 bits, so the native sweep cannot show what these numbers do to a drawing. A trap is a page error.

import { expect, test } from "./harness.js";

const NUMBERS = ["4294967297", "-4294967297", "9223372036854775807"];
const KEYS = {
  "ZADD k 1 a 2 b 3 c": [
    "ZRANGE k 0 N",
    "ZRANGE k -inf +inf BYSCORE LIMIT 1 N",
    "ZREMRANGEBYRANK k 2 N",
    "ZPOPMAX k N",
  ],
  "RPUSH k a b c d e": ["LINDEX k N", "LSET k N x", "LTRIM k 1 N", "RPOP k N"],
  "SET k abc": ["BITCOUNT k 0 N BIT", "BITPOS k 1 N", "BITFIELD k GET u8 #N", "GETRANGE k N N", "SETRANGE k N x"],
  "SADD k 1 2 3": ["SADD k N", "SINTERCARD 1 k LIMIT N"],
  "HSET k a 1 b 2": ["HSCAN k N COUNT N", "HGETDEL k FIELDS N a"],
  "XADD k 1-1 a b": ["XRANGE k - N COUNT N", "XADD k MAXLEN N N-1 a b"],
  "ARSET k 0 a": ["ARSET k N b", "ARDELRANGE k 1 N"],
  "GEOADD k 1 1 a": ["GEOSEARCH k FROMMEMBER a BYRADIUS N km COUNT N"],
  "CL.THROTTLE k 1 1 1": ["CL.THROTTLE k N N N N"],
};

test("numbers past 32 bits are drawn without a trap", async ({ page, cli }) => {
  await cli.run("CONFIG SET zset-max-listpack-entries 0 list-max-listpack-size 2 hash-max-listpack-entries 0");
  const id = await cli.run("CLIENT ID");
  for (const [fill, lines] of Object.entries(KEYS)) {
    await cli.run("DEL k", fill);
    for (const line of lines.flatMap((line) => NUMBERS.map((number) => line.replace(/\bN\b/g, number)))) {
      await cli.run(line);
      // Long enough for a picture that is resting to be renewed.
      await page.waitForTimeout(170);
    }
    await cli.run(fill);
    await expect(page.getByRole("figure")).toBeVisible();
  }
  expect(await cli.run("CLIENT ID")).toBe(id);
  await expect(cli.log).not.toContainText(/restarted|stopped/);
});

import { audit, expect, test } from "./harness.js";

const notice = (page) => page.locator(".gk-paste");
const replies = (cli) => cli.log.locator(".gk-reply");

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** Waits for the command table, which a paste is read with. */
test.beforeEach(async ({ page, cli }) => {
  await cli.input.fill("ZADD ");
  await expect(page.locator(".gk-hint")).toContainText("key");
  await cli.input.fill("");
});

test("a pasted transcript becomes its commands, says what it lost, and waits for Enter", async ({ page, cli }) => {
  const transcript = '127.0.0.1:6379[3]> SET a "1 2" # two\r\nOK\r\n\r\n127.0.0.1:6379[3]> GET a\r\n"1 2"\r\n';
  await paste(page, transcript);
  await expect(cli.input).toHaveValue('SELECT 3\nSET a "1 2"\nGET a');
  await expect(notice(page)).toContainText(
    "3 commands, ready for Enter. Took out prompts (2), comments (1), replies (2).",
  );
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await audit(page);
  }
  await page.getByRole("button", { name: "Keep original" }).click();
  await expect(cli.input).toHaveValue(transcript.replaceAll("\r", ""));
  await expect(cli.input).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(cli.log).toBeEmpty();
  await cli.input.press("Enter");
  await expect(replies(cli)).toHaveText(["OK", "OK", '"1 2"']);
});

test("shell lines and redis.conf run as commands, and no password is kept", async ({ page, cli }) => {
  await paste(page, "$ docker run -d redis\n");
  await expect(notice(page)).toContainText("The server is already running here");
  await expect(cli.input).toHaveValue("");
  await paste(page, "save 900 1\nsave 300 10\n$ redis-cli -a s3cret -n 2 CONFIG GET save");
  await page.keyboard.press("Enter");
  await expect(replies(cli)).toHaveText(["OK", "OK", /900 1 300 10/]);
  await page.keyboard.type("redis-cli -a s3cret PING\n");
  await expect(notice(page).getByRole("alert")).toContainText("Not run");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("s3cret");
});

test("a template is filled in before it runs", async ({ page, cli }) => {
  await paste(page, "DEL key [key ...]");
  await expect(notice(page)).toContainText("This is a template");
  await page.keyboard.press("Enter");
  await expect(notice(page).getByRole("alert")).toContainText(
    "Not run. This is a template: fill in or delete [key ...]",
  );
  await expect(cli.log).toBeEmpty();
  await page.keyboard.type("other\n");
  await expect(cli.log).toContainText("DEL key other");
  expect(await cli.run("SET k [1,2]")).toBe("OK");
});

test("a script over several lines is one command and one line of history", async ({ page, cli }) => {
  const script = 'EVAL "\n  local n = #KEYS -- none\n  return n + 1\n" 0';
  await paste(page, `redis> ${script}\n(integer) 1\n`);
  await page.keyboard.press("Enter");
  await expect(replies(cli)).toHaveText(["(integer) 1"]);
  await page.keyboard.press("ArrowUp");
  await expect(cli.input).toHaveValue(script);
});

test("an odd character is mended in a paste; typed, it is named and Tab mends it", async ({ page, cli }) => {
  await paste(page, ">\u00a0SET\u00a0k\u00a0“a\u00a0b”\rOK\r> GET k\r");
  await expect(cli.input).toHaveValue('SET k "a\u00a0b"\nGET k');
  await expect(notice(page)).toContainText("Fixed a no-break space.");
  await cli.input.fill("SADD s a\u3000b “c\u3000d”");
  await page.keyboard.press("Enter");
  await expect(cli.log).toContainText("This is a full-width space");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await audit(page);
  }
  await page.keyboard.press("Tab");
  await expect(cli.input).toHaveValue('SADD s a b "c\u3000d"');
  await page.keyboard.press("Enter");
  await expect(replies(cli).last()).toHaveText("(integer) 3");
});

test("a typed comment is data, as in redis-cli, and the page says so before and after", async ({ page, cli }) => {
  await page.keyboard.type("SADD a ann # everyone");
  await expect(notice(page)).toContainText("will be sent as data");
  await page.keyboard.press("Enter");
  await expect(notice(page)).toContainText("was sent as data");
  await page.keyboard.type("SADD b ann # everyone");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(replies(cli)).toHaveText(["(integer) 3", "(integer) 1"]);
});

test("a full-width sign or a semicolon is sent as typed, and the mended line is then offered", async ({
  page,
  cli,
}) => {
  await cli.run("SET user:1 ann");
  for (const [line, named] of [
    ["GET user：1", "a full-width ："],
    ["GET user:1;", "a semicolon"],
  ]) {
    expect(await cli.run(line)).toBe("(nil)");
    await expect(notice(page)).toContainText(named);
    await notice(page).getByRole("button", { name: "Try it mended" }).click();
    await page.keyboard.press("Enter");
    await expect(replies(cli).last()).toHaveText('"ann"');
  }
});

test("a pasted --bigkeys points to the view that does its work", async ({ page, cli }) => {
  await paste(page, "redis-cli --bigkeys");
  await expect(notice(page)).toContainText("Memory tab");
  await expect(cli.input).toHaveValue("");
});

test("a paste that ends inside a quote loses no line", async ({ page, cli }) => {
  await paste(page, 'EVAL "local a = 1\nreturn');
  await page.keyboard.type(' a" 0\n');
  await expect(replies(cli)).toHaveText("(integer) 1");
});

test("a paste inside a command is data", async ({ page, cli }) => {
  await cli.input.fill('ECHO "');
  await paste(page, "> quoted\n");
  await paste(page, "# heading\n> GET a");
  await page.keyboard.type('"\n');
  await expect(replies(cli)).toHaveText('"> quoted\\n# heading\\n> GET a"');
});

test("a keyboard's clipboard and dropped text are pastes", async ({ page, cli }) => {
  await page.keyboard.insertText("redis> PING\nPONG\n");
  await expect(cli.input).toHaveValue("PING");
  await cli.input.fill("");
  const { x, y, width, height } = await cli.input.boundingBox();
  const data = { items: [{ mimeType: "text/plain", data: "redis> DBSIZE\n(integer) 0" }], dragOperationsMask: 1 };
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: x + width / 2, y: y + height / 2, data });
  }
  await expect(cli.input).toHaveValue("DBSIZE");
  await expect(cli.log).toBeEmpty();
});

test("a paste past the limit is refused, and points to Import", async ({ page, cli }) => {
  await paste(page, "SET k v\n".repeat(1_300_000));
  await expect(notice(page)).toContainText(/the limit is 1 MB and 5000 lines.*Import/);
  await expect(cli.input).toHaveValue("");
});

// Real clients against the tab that `glasskey` served.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Redis from "ioredis";
import { fences } from "../node/examples.js";
import { startPlayground } from "../node/servers.js";
import { audit, test as base, chooseInMenu, consoleNumber, expect, visit, workspaceButton } from "./harness.js";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const run = async (program, words) => (await promisify(execFile)(program, words)).stdout.trim();
const indicator = (page) => page.getByRole("banner").getByRole("button", { name: /Programs|外部程序/ });
const attached = (page) => expect(indicator(page)).toHaveAccessibleName(/connected|已连接/);
const figure = (page, kind) => page.getByRole("figure", { name: new RegExp(`^${kind}`) });

const test = base.extend({
  // A reload goes through the service worker, as a visitor's does.
  serviceWorkers: "allow",

  /** The command, attached to `page`, and its clients. */
  command: async ({ page }, use) => {
    const command = await startPlayground();
    const [{ port }, ends] = [command, [command.stop]];
    try {
      const cli = await visit(page, command.link);
      await command.said(/The tab is attached/);
      await use({
        ...command,
        cli,
        redisCli: (line) => run("redis-cli", ["-p", port, ...line.split(" ")]),
        ioredis() {
          const client = new Redis(port, "127.0.0.1", { retryStrategy: null });
          ends.push(() => client.disconnect());
          return client;
        },
        socket() {
          const socket = connect(port, "127.0.0.1").on("error", () => {});
          ends.push(() => socket.destroy());
          return socket;
        },
      });
    } finally {
      for (const end of ends) end();
    }
  },
});

const closing = (socket) => new Promise((resolve) => socket.on("close", resolve));

test("redis-cli moves the tree and the drawings, until the visitor looks at something else", async ({
  page,
  command,
}) => {
  const { redisCli, cli } = command;
  expect(await redisCli("ZADD board 10 ann 20 bob")).toBe("2");
  await expect(page.getByRole("tree", { name: "Keys" }).getByText("board")).toBeVisible();
  await expect(page.getByRole("figure").getByText("bob").first()).toBeVisible();
  await redisCli("SETBIT seen 7 1");
  await expect(figure(page, "Bitmap")).toBeVisible();

  await cli.run("SADD mine 1 2 3");
  await expect(figure(page, "Intset")).toBeVisible();
  await redisCli("XADD log * a 1");
  await redisCli("SADD mine 4444");
  await expect(
    figure(page, "Intset")
      .getByText(/4,?444/)
      .first(),
  ).toBeVisible();

  await indicator(page).click();
  await expect(page.getByRole("dialog")).toContainText(`redis-cli -p ${command.port}`);
  await audit(page);
  await page.getByRole("checkbox", { name: "Follow programs" }).check();
  await page.keyboard.press("Escape");
  await redisCli("XADD log * a 2");
  await expect(figure(page, "Stream")).toBeVisible();
});

test("ioredis is counted, listed with its address, and drawn", async ({ page, command }) => {
  const [worker, listener] = [command.ioredis(), command.ioredis()];
  await listener.subscribe("news");
  await worker.client("SETNAME", "mailer");
  await expect(indicator(page)).toHaveAccessibleName(`Programs on port ${command.port}: 2 connected`);
  const addresses = `addr=127.0.0.1:${worker.stream.localPort} laddr=127.0.0.1:${command.port}`;
  expect(await command.cli.run("CLIENT LIST")).toContain(addresses);
  await expect(figure(page, "Pub/Sub")).toContainText("news");
  const [message] = await Promise.all([once(listener, "message"), command.cli.run("PUBLISH news 你好")]);
  expect(message).toEqual(["news", "你好"]);

  await page.getByRole("button", { name: "Clients", exact: true }).click();
  await expect(figure(page, "Clients")).toBeVisible();
  const popped = worker.blpop("jobs", 0);
  await expect(figure(page, "Clients")).toContainText("mailer");
  await command.cli.run("RPUSH jobs mail");
  expect(await popped).toEqual(["jobs", "mail"]);
  await Promise.all([once(listener, "end"), command.cli.run("CLIENT KILL TYPE pubsub")]);
  await expect(indicator(page)).toHaveAccessibleName(/: 1 connected/);
});

test("redis-py runs the manual's program, and a pipeline that it sends whole before reading", async ({ command }) => {
  const python = (program) => run(inRepository(".tools/python/bin/python"), ["-c", program]);
  const [example] = fences("docs/clients.md", "python");
  const program = `${example.replace("6379", command.port)}
r.set("k" * 1000, "v" * 1000)
pipe = r.pipeline(transaction=False)
for _ in range(30000): pipe.get("k" * 1000)
print(sum(map(len, pipe.execute())))`;
  expect(await python(program)).toBe("['bob', 'ann']\n30000000");
});

test("the engine waits for a program that does not read, and takes in little behind a blocked command", async ({
  command,
}) => {
  const client = command.ioredis();
  await client.setrange("big", 2 ** 20 - 1, "x");
  const deaf = command.socket().pause();
  deaf.end("GET big\r\nINCR n\r\n".repeat(100));
  await expect.poll(() => client.client("LIST")).toMatch(/omem=\d{7}/);
  for (let n = 0; n < 20; n++) expect(Number(await client.get("n"))).toBeLessThan(50);
  expect((await text(deaf)).slice(-7)).toBe("\n:100\r\n");

  const blocked = command.socket();
  const value = "v".repeat(2 ** 23);
  blocked.write(`BLPOP jobs 0\r\n*2\r\n$4\r\nECHO\r\n$${value.length}\r\n${value}\r\nQUIT\r\n`);
  await expect.poll(() => client.client("LIST")).toMatch(/qbuf=\d{6} /);
  for (let n = 0; n < 20; n++) expect(await client.client("LIST")).toMatch(/qbuf=\d{6} /);
  await client.rpush("jobs", "go");
  expect((await text(blocked)).endsWith(`${value}\r\n+OK\r\n`)).toBe(true);

  await client.config("SET", "client-output-buffer-limit", "pubsub 2mb 0 0");
  const subscriber = command.socket();
  subscriber.write("SUBSCRIBE news\r\n");
  await once(subscriber, "data");
  subscriber.pause();
  await expect.poll(() => client.publish("news", value.slice(0, 2 ** 20)), { intervals: [0] }).toBe(0);
});

test("a program that leaves while blocked takes nothing, and HTTP runs nothing", async ({ command }) => {
  expect(await text(command.socket().end("SET k v\r\nBLPOP jobs 0\r\n"))).toBe("+OK\r\n");
  for (const line of ["POST / HTTP/1.1", "SET /k HTTP/1.1"]) {
    expect(await text(command.socket().end(`${line}\r\nHost: localhost\r\n\r\nSET body v\r\n`))).toBe("");
  }
  await command.redisCli("RPUSH jobs mail");
  expect(await command.redisCli("DBSIZE")).toBe("2");
});

test("only the served tab attaches, through reloads, and a closed one gives way to a new link", async ({
  page,
  context,
  command,
  errors,
}) => {
  expect(page.url()).toBe(`${command.origin}/`);
  expect(await page.evaluate(() => navigation.entries().map(({ url }) => url))).toEqual([`${command.origin}/`]);
  await command.redisCli("SET k v");
  await page.reload();
  await attached(page);
  expect(await command.redisCli("GET k")).toBe("v");
  // This is what a duplicate of the tab would inherit.
  expect(await page.evaluate(() => sessionStorage.getItem("glasskey.attach"))).toBeNull();
  await Promise.all([page.waitForEvent("load"), page.evaluate((link) => location.assign(link), command.link)]);
  await attached(page);

  const other = await context.newPage();
  await visit(other, command.link);
  await expect(other.getByRole("alert")).toContainText("each link works once");
  expect(errors.splice(0)).toEqual([expect.stringContaining("403")]);
  await page.close();
  const [, link] = await command.said(/The tab has gone.* (\S+)\n/);
  expect(await command.redisCli("GET k")).toMatch(/^ERR no Glasskey tab/);
  await other.evaluate((link) => location.assign(link), link);
  await attached(other);
  expect(await command.redisCli("GET k")).toBe("v");

  command.stop();
  await expect(other.getByRole("alert")).toContainText("The glasskey command has stopped");
  expect(await consoleNumber(other, 1).run("GET k")).toBe('"v"');
  // The page may still have been fetching its second parts.
  await other.close();
  expect(errors.splice(0).filter((error) => !error.includes("net::ERR_"))).toEqual([]);
});

test("programs never follow the visitor to another workspace unasked", async ({ page, command }) => {
  const { redisCli } = command;
  const turnedAway = async (from) => {
    await expect(page.getByRole("alert")).toContainText(`they were using the workspace “${from}”`);
    await expect.poll(() => redisCli("SET stray 1")).toMatch(/^ERR the Glasskey tab shows another workspace/);
  };
  const client = command.ioredis();
  await client.set("k", "first");
  const ended = once(client, "end");
  const dialog = await chooseInMenu(page, /^New/);
  await dialog.getByRole("textbox").fill("second");
  await dialog.getByRole("textbox").press("Enter");
  await ended;
  await turnedAway("default");
  await page.reload();
  await expect(workspaceButton(page)).toContainText("second");
  await turnedAway("default");
  await page.getByRole("button", { name: "Let them use this one" }).click();
  await command.said(/programs reach the workspace "second"/);
  expect(await redisCli("DBSIZE")).toBe("0");

  const link = readFileSync(new URL("fixtures/link-1.txt", import.meta.url), "utf8").trim();
  await page.evaluate((link) => location.assign(`#link=${link.split("#link=").at(-1)}`), link);
  await turnedAway("second");
  await page.getByRole("button", { name: "Go back" }).click();
  await command.said(/programs reach the workspace "second"/);
  expect(await redisCli("DBSIZE")).toBe("0");
});

test("when the engine is replaced, a command of unknown outcome closes its connection", async ({ command, errors }) => {
  await command.redisCli("SET k v");
  const socket = command.socket();
  socket.write("PING\r\nBLPOP jobs 0\r\n");
  await once(socket, "data");
  const closed = closing(socket);
  await command.cli.send("DEBUG SEGFAULT");
  await closed;
  expect(await command.redisCli("GET k")).toBe("v");
  errors.splice(0);
});

test("the indicator fits a phone, in both languages", async ({ page, command }) => {
  await command.ioredis().ping();
  for (const language of ["中文", "English"]) {
    await page.getByRole("button", { name: language }).click();
    await expect(indicator(page)).toHaveText(`${command.port}1`);
    await expect(indicator(page)).toHaveAccessibleName(language === "中文" ? /已连接 1 个/ : /1 connected/);
    for (const width of [890, 630, 450, 360]) {
      await page.setViewportSize({ width, height: 700 });
      expect(await page.getByRole("banner").evaluate((bar) => bar.scrollWidth - bar.clientWidth)).toBe(0);
    }
  }
});

test("a static host's page neither shows nor fetches the bridge", async ({ page, site }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  expect(await (await visit(page, site)).run("PING")).toBe("PONG");
  await expect(indicator(page)).toHaveCount(0);
  expect(fetched.filter((url) => url.includes("bridge"))).toEqual([]);
});

// The live example, shown by `prepareExample` in a shadow root of the test's own.

import { audit, consoleIn, consoleNumber, expect, test } from "./harness.js";

const PAGE = `<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,"><main><h1>Docs</h1></main>`;

/** Opens a docs page, in which `parts` has `prepareExample`, `openPort`, and `root` to add a shadow root. */
async function visitDocs(page, site) {
  await page.goto(`${site}blank.html`);
  await page.setContent(PAGE);
  await page.evaluate(async () => {
    const assets = (await (await fetch("mount.js")).text()).match(/"(.*)mount.js"/)[1];
    const modules = ["mount.js", "link.js"].map((name) => import(new URL(assets + name, location.href).href));
    const root = () =>
      document.querySelector("main").appendChild(document.createElement("div")).attachShadow({ mode: "open" });
    window.parts = Object.assign({ root }, ...(await Promise.all(modules)));
  });
}

/** Shows an example for each set of options, and returns them. `window.shown` has what `show` returned. */
async function show(page, site, ...examples) {
  await visitDocs(page, site);
  await page.evaluate(async (examples) => {
    window.shown = [];
    for (const options of examples) {
      const show = await parts.prepareExample(parts.root());
      window.shown.push(show({ height: 420, ...options }));
    }
  }, examples);
  return examples.map((_, at) => {
    const root = page.locator("main > div").nth(at);
    const press = (name) => root.getByRole("button", { name, exact: true }).click();
    const client = (name) => consoleIn(root.getByRole("group", { name, exact: true }));
    return { root, press, client, ...consoleIn(root), editor: root.getByRole("textbox", { name: "Example text" }) };
  });
}

const lines = (...lines) => new RegExp(`^${lines.join("\\s*")}$`);

test("a transcript rests as it was written, and Run gives the real replies", async ({ page, site }) => {
  const text =
    "\r\n  # Count\r\n  redis> INCR n # once\r\n  (integer) 7\r\n  @wait 1\r\n  @varies\r\n  redis> GET n\r\n";
  const [example] = await show(page, site, { text, setup: "SET n 41" });
  await expect(example.root.locator(".gk-source > *")).toHaveText([
    "# Count",
    "redis> INCR n # once",
    "(integer) 7",
    "redis> GET n",
  ]);
  const box = await example.root.boundingBox();
  const played = lines(
    "# Count",
    "redis> INCR n # once",
    "\\(integer\\) 42",
    "\\(waits 0.001 s\\)",
    "redis> GET n",
    '"42"',
  );
  await example.press("Run");
  await expect(example.log).toHaveText(played);
  await expect(example.root.getByText("(integer) 7")).toHaveCount(0);
  expect(await example.run("INCR n")).toBe("(integer) 43");
  expect(await example.root.boundingBox()).toEqual(box);
  await example.press("Run");
  await expect(example.log).toHaveText(played);
});

test("the commands can be edited and copied, and Reset brings back the page's", async ({ page, context, site }) => {
  await context.grantPermissions(["clipboard-read"]);
  const [example] = await show(page, site, { text: "# Add\n> RPUSH l a\n(integer) 1", autorun: true });
  await expect(example.log).toContainText("(integer) 1");
  await example.press("Edit");
  await expect(example.editor).toHaveValue("# Add\nRPUSH l a");
  await example.editor.click();
  await expect(example.editor).toBeFocused();
  await example.editor.fill("RPUSH l a b c");
  await example.editor.press("Control+Enter");
  await expect(example.log).toHaveText(lines("redis> RPUSH l a b c", "\\(integer\\) 3"));
  await example.press("Copy");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("RPUSH l a b c");
  await example.press("Reset");
  await expect(example.log).toHaveText(lines("# Add", "redis> RPUSH l a", "\\(integer\\) 1"));
  await expect(example.root.getByRole("button", { name: "Reset" })).toBeFocused();
});

test("a set-up does not run over saved data, and Reset deletes that", async ({ page, site }) => {
  const visit = async () => {
    await visitDocs(page, site);
    await page.evaluate(async () => {
      const options = { setup: "SET n 1", height: 300, openPort: () => parts.openPort({ name: "own" }) };
      (await parts.prepareExample(parts.root()))(options);
    });
    return consoleIn(page).run;
  };
  expect(await (await visit())("SET other x", "INCR n")).toBe("(integer) 2");
  const run = await visit();
  expect(await run("GET n")).toBe('"2"');
  await run("CONFIG SET requirepass forgotten");
  await page.getByRole("button", { name: "Reset" }).click();
  expect(await run("MGET n other")).toMatch(/"1"\s*2\) \(nil\)/);
});

test("Reset asks before it deletes data that is shared", async ({ page, site }) => {
  await visitDocs(page, site);
  await page.evaluate(async () => {
    const { prepareExample, openPort, root } = parts;
    const options = { text: "INCR n", setup: "INCR n", shared: true, height: 300 };
    (await prepareExample(root()))({ ...options, openPort: () => openPort({ name: "shop" }) });
  });
  const { run, log } = consoleIn(page);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await press("Run");
  await expect(log).toContainText("(integer) 2");
  await press("Run");
  await expect(log).toContainText("(integer) 3");
  await press("Reset");
  await expect(page.getByRole("status")).toContainText("The data was kept");
  expect(await run("GET n")).toBe('"3"');
  await press("Delete it for all");
  expect(await run("GET n")).toBe('"1"');
});

test("named clients take turns in consoles of their own, here and in the playground", async ({ page, site }) => {
  const text = "bob> BLPOP q 0\n(no reply)\n> RPUSH q job\nbob> WATCH n\n> INCR n\nbob> MULTI\nbob> INCR n\nbob> EXEC";
  const [example] = await show(page, site, { text, setup: "SET n 10", autorun: true });
  const played = /"job".*EXEC\s*\(nil\)$/s;
  await expect(example.client("bob").log).toHaveText(played);
  await example.client("Console 1").run("SET mine 1");
  const own = await page.context().newPage();
  await own.goto(site);
  await consoleNumber(own, 1).run("SET n own");

  const link = example.root.getByRole("link", { name: "Open in the playground" });
  const [opened] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await expect(consoleIn(opened.getByRole("region", { name: "bob", includeHidden: true })).log).toHaveText(played);
  await expect(consoleNumber(opened, 1).log).toHaveText(/\(integer\) 11.*SET mine 1\s*OK$/s);
  expect(await consoleNumber(own, 1).run("GET n")).toBe('"own"');
});

test("a long example runs whole and in order", async ({ page, site }) => {
  const [example] = await show(page, site, { text: `${"INCR n\n".repeat(300)}bob> GET n`, autorun: true });
  await expect(example.client("bob").log).toContainText('"300"');
});

test("a fault is reported with its line", async ({ page, site }) => {
  const [quote, setup, blocked, panel] = await show(
    page,
    site,
    { text: 'SET a 1\nGET "a', autorun: true },
    { text: "GET b", setup: "SET a x\nINCR a\nSET b 2", autorun: true },
    { text: "PING", setup: "BLPOP q 0", autorun: true },
    { text: "PING", panels: ["skiplst"] },
  );
  await expect(quote.root.getByRole("alert")).toHaveText("Line 2: a quote is never closed.");
  expect(await quote.run("EXISTS a")).toBe("(integer) 0");
  await expect(setup.root.getByRole("alert")).toHaveText("Set-up line 2: ERR value is not an integer or out of range");
  await expect(setup.log).toContainText('"2"');
  await expect(blocked.root.getByRole("alert")).toHaveText("Set-up line 1: this command did not finish.");
  await expect(blocked.log).toContainText("PONG");
  await expect(panel.root.getByRole("alert")).toContainText("There is no panel named skiplst.");
});

test("each drawing that is named is the one shown", async ({ page, site }) => {
  const cases = [
    ["skiplist", "ZADD z 1 a 2 b\nSET s x", "Skiplist"],
    ["hashtable", "HSET h f v", "Hash table"],
    ["quicklist", "RPUSH l a b c", "Quicklist"],
    ["bitmap", "SET b x", "Bitmap"],
    ["geo", "GEOADD g 13 38 here", "Geo"],
    ["keyspace", "SET a 1", "Hash table"],
    ["pubsub", "SUBSCRIBE news", "Pub/Sub"],
    ["drawing", "SET s x\nSADD n 1 2", "Intset"],
  ];
  const examples = await show(page, site, ...cases.map(([name, text]) => ({ text, panels: [name], autorun: true })));
  for (const [at, { root }] of examples.entries()) {
    await expect(root.getByRole("figure", { name: new RegExp(`^${cases[at][2]}`) })).toBeVisible();
  }
});

test("the panels work, stack on a phone, and pass an audit in both themes and languages", async ({ page, site }) => {
  const options = { text: "HSET user name ann\nSET s x", panels: ["keys", "drawing", "console"], autorun: true };
  const [light, dark] = await show(page, site, options, { ...options, theme: "dark" }, { text: "> PING\nPONG" });
  await light.root.getByRole("treeitem", { name: /^user/ }).click();
  await expect(light.root.getByRole("figure", { name: /^Listpack/ })).toBeVisible();
  expect(await light.client("Console 2").run("HGET user name")).toBe('"ann"');
  await page.evaluate(() => shown[1].update({ language: "zh" }));
  await expect(dark.root.getByRole("button", { name: "运行", exact: true })).toBeVisible();
  await expect(dark.root.getByRole("figure")).toBeVisible();
  await audit(page);
  const lefts = async () => [
    (await light.log.first().boundingBox()).x,
    (await light.root.getByRole("tree").boundingBox()).x,
  ];
  expect((await lefts())[1]).toBeGreaterThan(400);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(Math.max(...(await lefts()))).toBeLessThan(40);
});

test("the page keeps its focus, scroll, keys and storage, and lends only its variables", async ({ page, site }) => {
  const options = { text: "ZADD z 1 a", panels: ["keys", "drawing"], autorun: true };
  const examples = await show(page, site, ...Array(4).fill(options));
  await expect(examples[3].root.getByRole("figure")).toBeVisible();
  expect(await page.evaluate(() => [scrollY, document.activeElement.tagName])).toEqual([0, "BODY"]);
  await page.addStyleTag({
    content:
      "main { text-transform: uppercase; font-style: italic; --glasskey-text: rgb(1, 2, 3); --glasskey-size: 20px }",
  });
  await page.evaluate(() => addEventListener("keydown", () => (document.title = "Heard")));
  const [{ input, log, run }] = examples;
  await input.press("/");
  await run("CONFIG SET requirepass x", "RESET", "GET a");
  await expect(log).toContainText("NOAUTH");
  const looks = { "text-transform": "none", "font-style": "normal", color: "rgb(1, 2, 3)", "font-size": "20px" };
  for (const [name, value] of Object.entries(looks)) await expect(log).toHaveCSS(name, value);
  expect(await page.evaluate(() => [document.title, location.hash, localStorage.length])).toEqual(["Docs", "", 0]);
});

test("examples share the command table and the style sheet, and unmounting closes every port", async ({
  page,
  site,
}) => {
  await visitDocs(page, site);
  const facts = await page.evaluate(async () => {
    const { prepareExample, openPort, root } = parts;
    const requests = [];
    const spied = () => {
      const port = openPort({});
      const post = port.postMessage.bind(port);
      port.postMessage = (request) => post(requests[requests.push(request) - 1]);
      return port;
    };
    const roots = Array.from({ length: 5 }, root);
    const shows = await Promise.all(roots.map(prepareExample));
    const [shown, options] = [[], { text: "SET a 1", autorun: true, height: 200, openPort: spied }];
    await Promise.all(shows.map((show) => new Promise((onSettled) => shown.push(show({ ...options, onSettled })))));
    const sheets = new Set(roots.flatMap((root) => root.adoptedStyleSheets)).size;
    for (const example of shown) example.unmount();
    await new Promise((resolve) => setTimeout(resolve));
    return {
      sheets,
      tables: requests.filter((request) => request.inspect?.query === "Commands").length,
      closed: requests.filter((request) => request === "close").length,
      left: roots.flatMap((root) => [...root.childNodes, ...root.adoptedStyleSheets]).length,
    };
  });
  expect(facts).toEqual({ sheets: 1, tables: 1, closed: 5, left: 0 });
});

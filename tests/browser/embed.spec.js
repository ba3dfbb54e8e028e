import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fences, READMES } from "../node/examples.js";
import { BIN } from "../node/servers.js";
import { example, script, serveHost } from "./embedding.js";
import { audit, test as base, consoleIn, expect, visit, workspaceButton } from "./harness.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const [FIRST, SHARING, BLOCKS, FRAME] = fences("docs/embedding.md", "html");
const [[RULE], [POLICY]] = [fences("docs/embedding.md", "css"), fences("docs/embedding.md", "text")];
const FAR = '<div style="height: 3000px"></div>';

const test = base.extend({
  /** Loads a page of another site, and returns its examples. */
  embed: async ({ page, site }, use) => {
    const host = await serveHost(site);
    await use(async (body, options) => {
      await page.goto(host.put(body, options));
      return page.locator("glasskey-console");
    });
    host.close();
  },
  /** The files that have been asked of dist/. */
  fetched: async ({ context, site }, use) => {
    const names = [];
    context.on("request", (request) => request.url().startsWith(site) && names.push(request.url().split("/").pop()));
    await use(names);
  },
});

// A worker can be made to collect its garbage only from within.
test.use({
  launchOptions: ({ launchOptions }, use) => use({ ...launchOptions, args: ["--js-flags=--expose-gc"] }),
});

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const replies = (scope) => scope.getByRole("log").locator(".gk-reply");

/** The console of an example, once it is live. */
async function live(scope) {
  await scope.hover();
  await expect(button(scope, "Reset")).toBeVisible();
  return consoleIn(scope);
}

test("the loader is at most 5 kB gzipped", () => {
  expect(gzipSync(read("dist/embed.js")).length).toBeLessThanOrEqual(5000);
});

test("the first example of the docs runs from another origin under the documented policy", async ({ embed, site }) => {
  const headers = { "Content-Security-Policy": `${POLICY.replaceAll("https://cdn.example", site)}; img-src 'self'` };
  const shown = await embed(FIRST, { head: "", headers });
  await expect(replies(shown).last()).toHaveText(/"ann".*"bo"/s);
  await expect(shown.getByRole("tree", { name: "Keys" })).toContainText("scores");
  await expect(shown.getByRole("figure")).toBeVisible();
});

for (const readme of READMES) {
  test(`the snippet in ${readme} runs`, async ({ embed }) => {
    const [snippet] = fences(readme, "html");
    const shown = await embed(snippet, { head: "" });
    await expect(replies(shown).last()).toHaveText(`"${/SET greeting (.+)/.exec(snippet)[1]}"`);
    await expect(shown.getByRole("button", { name: "APPEND" })).toBeInViewport({ ratio: 1 });
  });
}

test("without JavaScript it is a code block", async ({ browser, site }) => {
  const host = await serveHost(site);
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(host.put(FIRST, { head: `<style>${RULE}</style>` }));
  expect((await page.locator("glasskey-console").innerText()).trim()).toBe("ZADD scores 20 bo\nZRANGE scores 0 -1");
  await page.close();
  host.close();
});

test("nothing is fetched until it is used, and input during the load is kept", async ({ page, embed, fetched }) => {
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/ui.wasm", (route) => released.then(() => route.continue()));
  const all = await embed(
    `<h1>Counters</h1>${example('setup="SET n 5"', "GET n")}` +
      example("", "ECHO two") +
      FAR +
      example("autorun", "PING"),
  );
  const [first, second] = [all.nth(0), all.nth(1)];
  await expect(first.locator("pre")).toHaveText("GET n");
  await audit(page);
  expect(fetched).toEqual(["embed.js"]);

  await button(second, "Run").click();
  await expect(second.getByRole("status")).toHaveText("Starting Redis…");
  const { send, input } = consoleIn(first);
  await send("INCR n");
  await page.keyboard.type("ECHO dra");
  release();
  await expect(replies(first)).toHaveText(["(integer) 6"]);
  await expect(replies(second)).toHaveText(['"two"']);
  await page.keyboard.type("ft");
  await expect(input).toHaveValue("ECHO draft");
  await expect(all.nth(2).getByRole("log")).toHaveCount(0);
  await all.nth(2).scrollIntoViewIfNeeded();
  await expect(replies(all.nth(2))).toHaveText(["PONG"]);
});

for (const file of ["stage.js", "engine.wasm"]) {
  test(`a failure to load ${file} leaves the block, a message and a retry`, async ({ page, embed, errors }) => {
    await page.context().route(`**/${file}`, (route) => route.abort());
    const shown = await embed(example("autorun", "ECHO again"));
    await expect(shown.getByRole("status")).toHaveText(/could not be loaded/);
    await expect(shown.locator("pre")).toHaveText("ECHO again");
    await page.context().unrouteAll();
    await button(shown, "Retry").click();
    await expect(replies(shown)).toHaveText(['"again"']);
    expect(errors.splice(0).join()).toContain("Glasskey could not start an example");
  });
}

test("text is read as authors and highlighters write it", async ({ page, embed }) => {
  const written = [
    "\n    SET a &lt;b&gt;\n      GET a\n  ",
    "SET a &lt;b&gt;\n    GET a",
    '<span>redis</span><button>Copy</button><pre><code><span class="ln">1</span><b>SET</b> a &lt;b&gt;\n<span class="ln">2</span>GET a\n</code></pre>',
    '<table><tr><td class="linenos"><pre>1\n2</pre></td><td><pre>SET a &lt;b&gt;\nGET a</pre></td></tr></table>',
    "<pre><div>SET a &lt;b&gt;<br></div><div>GET a<br></div></pre>",
    "<p>SET a &lt;b&gt;</p><p>GET a</p>",
  ];
  const all = await embed(written.map((text) => example("", text)).join(""));
  await page.evaluate(async () => {
    const late = document.body.appendChild(document.createElement("glasskey-console"));
    await new Promise(requestAnimationFrame);
    late.append("SET a <b>\n", "GET a");
  });
  const texts = await all.evaluateAll((all) =>
    all.map(({ shadowRoot }) => shadowRoot.querySelector("pre").textContent),
  );
  expect(texts).toEqual(["SET a <b>\n  GET a", ...Array(6).fill("SET a <b>\nGET a")]);
});

test("theme and language follow the page, unless they are given", async ({ page, embed }) => {
  const style =
    "<style>body { transition: background-color 0.1s } .night body { background: oklch(0.2 0.02 250) }</style>";
  const shown = await embed(style + example("autorun", "INCR n"));
  const root = shown.locator(".glasskey");
  await expect(root).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => Object.assign(document.documentElement, { className: "night", lang: "zh-TW" }));
  await expect(root).toHaveAttribute("data-theme", "dark");
  await expect(button(shown, "运行")).toBeVisible();
  await shown.evaluate((shown) => {
    for (const pair of Object.entries({ theme: "light", lang: "en", height: 400 })) shown.setAttribute(...pair);
  });
  await expect(root).toHaveAttribute("data-theme", "light");
  expect((await root.boundingBox()).height).toBe(400);
  expect(await consoleIn(shown).run("INCR n")).toBe("(integer) 2");
});

test("twenty examples share a download and a worker, and disturb nothing", async ({ page, embed, fetched }) => {
  const examples = Array.from({ length: 20 }, (_, n) => `<p>Prose</p>${example("autorun", `INCRBY n ${n}`)}`);
  const head = script('blocking="render"') + script().replace(".js", ".js?again");
  const all = await embed(`<input aria-label="Search" autofocus>${examples.join("")}`, { head });
  for (let n = 0; n < 20; n++) {
    const top = await all.nth(n).evaluate((shown) => {
      shown.scrollIntoView();
      return scrollY;
    });
    await expect(replies(all.nth(n))).toHaveText([`(integer) ${n}`]);
    expect(await page.evaluate(() => scrollY)).toBe(top);
  }
  await expect(page.getByLabel("Search")).toBeFocused();
  expect(page.workers()).toHaveLength(1);
  expect(fetched).toEqual([...new Set(fetched)]);
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().map(({ value }) => value);
  });
  expect(shifts).toEqual([]);
});

test("the page's shortcuts do not hear what is typed", async ({ page, embed }) => {
  const all = await embed(example("", "PING").repeat(2));
  const shown = all.first();
  await page.evaluate(() => addEventListener("keydown", ({ key }) => console.error(`heard ${key}`)));
  await consoleIn(shown).input.pressSequentially("sn/");
  await (await live(shown)).input.pressSequentially("p");
  await expect(consoleIn(shown).input).toHaveValue("sn/p");
  // With everything fetched, the swap comes as soon as the prompt is focused.
  await consoleIn(all.last()).send("ECHO quick");
  await expect(replies(all.last())).toHaveText(['"quick"']);
  await expect(consoleIn(all.last()).input).toBeFocused();
});

test("a shared workspace runs in document order, and outlasts its first example", async ({ page, embed }) => {
  const shop = (text) => example('workspace="shop" setup="RPUSH log setup" autorun', text);
  const above = SHARING + shop("RPUSH log a\nRPUSH log b\nBLPOP jobs 0");
  const all = await embed(FAR + above + FAR + shop("LRANGE log 0 -1\nRPUSH jobs go") + example("autorun", "DBSIZE"));
  await all.last().scrollIntoViewIfNeeded();
  await expect(replies(all.nth(3)).first()).toHaveText(/^1\) "setup"\s*2\) "a"\s*3\) "b"$/);
  await expect(replies(all.nth(1))).toHaveText(['"9"']);
  await expect(replies(all.nth(2)).last()).toContainText('"go"');
  await expect(replies(all.last())).toHaveText(["(integer) 0"]);
  await all.first().evaluate((first) => first.remove());
  await button(all.nth(2), "Reset").click();
  expect(await consoleIn(all.nth(2)).run("GET stock")).toBe('"9"');
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("saved data is kept, is not run over, and is apart from the playground's", async ({ page, site }) => {
  await (await visit(page, site)).run("SET n playground");
  const show = async () => {
    await page.goto(`${site}blank.html`);
    const saved = example('save autorun setup="SET n 10"', "INCR n") + example('save workspace="default"', "PING");
    await page.setContent(script().replace("glasskey/", "") + saved);
    return page.locator("glasskey-console");
  };
  let all = await show();
  await expect(replies(all.first())).toHaveText(["(integer) 11"]);
  expect(await (await live(all.last())).run("APPEND n example")).toBe("(integer) 7");
  all = await show();
  expect(await (await live(all.last())).run("GET n")).toBe('"example"');
  expect(await (await live(all.first())).run("GET n")).toBe('"11"');
  await button(all.first(), "Reset").click();
  expect(await consoleIn(all.first()).run("GET n")).toBe('"10"');

  expect(await (await visit(page, site)).run("GET n")).toBe('"playground"');
  await workspaceButton(page).click();
  await expect(page.getByRole("menuitemradio")).toHaveText([/default/]);
});

test("a moved example keeps its state, and swapped pages leave nothing behind", async ({ page, embed }) => {
  const pair = example("autorun", "INCR n") + example('autorun workspace="w"', "INCR n");
  const all = await embed(pair);
  await expect(replies(all)).toHaveText(["(integer) 1", "(integer) 1"]);
  await all.last().evaluate((last) => last.parentNode.prepend(last));
  expect(await consoleIn(all.first()).run("INCR n")).toBe("(integer) 2");

  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { instantiate } = WebAssembly;
    globalThis.memories = [];
    WebAssembly.instantiate = async (...words) => {
      const instance = await instantiate(...words);
      memories.push(new WeakRef(instance.exports.memory));
      return instance;
    };
  });
  const swap = (html) =>
    page.evaluate((html) => {
      const main = document.querySelector("main");
      globalThis.gone = [...(globalThis.gone ?? []), ...[...main.children].map((child) => new WeakRef(child))];
      main.innerHTML = html;
    }, html);
  for (let round = 0; round < 3; round++) {
    await swap(pair);
    await expect(replies(all)).toHaveText(["(integer) 1", "(integer) 1"]);
  }
  await swap("<p>No examples</p>");
  const alive = async () => {
    await page.requestGC();
    return [
      await page.evaluate(() => gone.filter((element) => element.deref()).length),
      await worker.evaluate(async () => {
        await gc({ type: "major", execution: "async" });
        return memories.filter((memory) => memory.deref()).length;
      }),
    ];
  };
  expect(await worker.evaluate(() => memories.length)).toBe(6);
  await expect.poll(alive).toEqual([0, 0]);
});

test("a selector upgrades blocks, now and later, and leaves their DOM alone", async ({ page, embed }) => {
  const [tag, block] = BLOCKS.split(/(?<=<\/script>)\n/);
  const body = `<p>Before</p>${block}<p>After</p><pre><code>Other</code></pre>`;
  const all = await embed(body, { head: tag + tag.replace(".js", ".js?again") });
  await expect(replies(all)).toHaveText(["(integer) 1"]);
  expect(await page.locator("main").innerHTML()).toBe(body);
  await expect(page.locator("code.language-redis")).toBeHidden();
  const tops = await Promise.all(
    [page.getByText("Before"), all, page.getByText("After")].map((one) => one.boundingBox()),
  );
  expect(tops.map(({ y }) => y)).toEqual(tops.map(({ y }) => y).sort((a, b) => a - b));

  await consoleIn(all).run("INCR visits");
  await page.evaluate((block) => document.querySelector("main").insertAdjacentHTML("afterbegin", block), block);
  await expect(replies(all)).toHaveText(["(integer) 1", "(integer) 1", "(integer) 2"]);
  await expect(consoleIn(all.last()).input).toBeFocused();

  // A framework reuses the nodes of one page for the next.
  await page.evaluate(() => {
    const [first, second] = document.querySelectorAll("code.language-redis");
    first.firstChild.data = "ECHO reused";
    second.className = "language-c";
    second.firstChild.data = "int n;";
  });
  await expect(replies(all)).toHaveText(['"reused"']);
  await expect(page.getByText("int n;")).toBeVisible();

  await page.locator("main").evaluate((main, block) => main.setHTMLUnsafe(`<ul><li>${block}</li></ul>`), block);
  await expect(replies(all)).toHaveText(["(integer) 1"]);
  await page.locator("li > pre").evaluate((block) => block.remove());
  await expect(all).toHaveCount(0);
});

const blocks = (...texts) => texts.map((text) => `<pre><code class="language-redis">${text}</code></pre>`).join("");
const upgrading = (attributes = "") => ({ head: script(`data-selector="code.language-redis" ${attributes}`) });

/** The replies that an example's link gives in the playground's first console, once they end with `last`. */
async function expectLinkGives(scope, last) {
  await expect(async () => {
    const opened = await scope.page().context().newPage();
    try {
      await opened.goto(await scope.getByRole("link", { name: "Open in the playground" }).getAttribute("href"));
      await expect(opened.locator(".gk-log").first().locator(".gk-reply").last()).toHaveText(last);
    } finally {
      await opened.close();
    }
  }).toPass();
}

test("a block gives the replies that check vouches for, in any order and every time", async ({ embed }) => {
  const pages = [
    ["> SET visits 10\nOK", "OK"],
    ["> INCR visits\n(integer) 11", "(integer) 11"],
    ["> BLPOP none 9\n(nil)\n> SUBSCRIBE news", null],
    ["> PUBLISH news hi\n(integer) 1", "(integer) 1"],
    ["> SELECT 2\nOK\n> MULTI\nOK\n> RPUSH none a\nQUEUED", "QUEUED"],
    ["> EXEC\n1) (integer) 1", "1) (integer) 1"],
    ["> SET lock me EX 60\nOK", "OK"],
    ["> EXISTS lock none\n(integer) 1", "(integer) 1", "<!-- glasskey: wait 61000 -->"],
    ["> FLUSHALL\nOK", "OK", "<!-- glasskey: skip -->"],
    ["> DBSIZE\n(integer) 1", "(integer) 1"],
    ["> INCR visits\n(integer) 6", "(integer) 6", "<!-- glasskey: fresh; setup\nINCRBY visits 5\n-->"],
  ];
  const body = pages.map(([text, , mark = ""]) => mark + blocks(text)).join("");
  const folder = test.info().outputPath();
  writeFileSync(join(folder, "page.html"), body);
  expect(execFileSync(process.execPath, [BIN, "check", "--strict", folder]).toString()).toContain("none wrong");

  const all = await embed(body, upgrading());
  for (const [at, [, reply]] of [...pages.entries()].reverse().filter(([, [, reply]]) => reply)) {
    await button(all.nth(at), "Run").click();
    await expect(replies(all.nth(at)).last()).toHaveText(reply);
  }
  expect(await consoleIn(all.nth(1)).run("INCR visits")).toBe("(integer) 12");
  await button(all.nth(1), "Run").click();
  await expect(replies(all.nth(1))).toHaveText(["(integer) 11"]);
  await expectLinkGives(all.nth(3), "(integer) 1");
});

test("no block above keeps one from running", async ({ embed }) => {
  const above = [
    "QUIT",
    "MONITOR",
    "SHUTDOWN NOSAVE",
    'GET "a',
    "a> WAIT 1 0\na> PING",
    "XREAD BLOCK 0 STREAMS s $",
    "200 INCR n",
  ];
  const all = await embed(blocks(...above, "GET n"), upgrading());
  await button(all.last(), "Run").click();
  await expect(replies(all.last())).toHaveText(['"200"']);
});

test("in a shared workspace, Run first runs what is above, and the link takes it along", async ({ embed }) => {
  const texts = ["INCRBY stock 10\nBLPOP jobs 0\nPING", "DECR stock", "GET stock"];
  const all = await embed(blocks(...texts), upgrading('data-workspace="shop" data-setup="INCRBY stock 100"'));
  await live(all.nth(1));
  await expect(replies(all)).toHaveCount(0);
  await expectLinkGives(all.nth(1), "(integer) 109");
  await button(all.nth(1), "Run").click();
  await expect(replies(all.nth(1))).toHaveText(["(integer) 109"]);
  await expect(replies(all.first()).first()).toHaveText("(integer) 110");
  await button(all.last(), "Run").click();
  await expect(replies(all.last())).toHaveText(['"109"']);
  await consoleIn(all.nth(1)).run("DECR stock");
  await expectLinkGives(all.last(), "(integer) 108");

  await button(all.last(), "Reset").click();
  await button(all.last(), "Delete it for all").click();
  await button(all.last(), "Run").click();
  await expect(replies(all.last())).toHaveText(['"109"']);
});

test("a run is read from its top, and a long reply from its command", async ({ embed }) => {
  const shown = await embed(example('autorun setup="HSET h a 1 b 2 c 3 d 4 e 5"', "HGETALL h"));
  await expect(replies(shown)).toContainText('"5"');
  await expect(shown.locator(".gk-echo")).toBeInViewport({ ratio: 0.9 });
  await consoleIn(shown).run("HGETALL h");
  await expect(shown.locator(".gk-echo").last()).toBeInViewport({ ratio: 0.9 });
  await consoleIn(shown).run("PING");
  await expect(replies(shown).last()).toBeInViewport({ ratio: 0.9 });
});

test("a template is not run, and a wait is announced", async ({ embed }) => {
  const all = await embed(
    blocks("SET key value [NX | XX] [EX seconds]", "DBSIZE\n@wait 600000\nPING"),
    upgrading("data-autorun"),
  );
  await expect(all.first().getByRole("log")).toHaveText(/^SET key value \[NX \| XX\] \[EX seconds\] \(a template/);
  await expect(all.last().getByRole("log")).toHaveText(/\(integer\) 0\s*\(waits 600 s\)$/);
  await expect(replies(all)).toHaveCount(1);
});

test("the room that is kept for panels says what it is for", async ({ embed }) => {
  const all = await embed(example('panels="drawing"', "SET a 1") + example('panels="console"', "PING"));
  await expect(all.first().getByText("Run it to see the data here.")).toBeVisible();
  await expect(all.last().getByText("Run it to see the data here.")).toBeHidden();
});

test("attributes that do nothing are named in the console", async ({ page, embed }) => {
  const warnings = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text().split(" ")[1]));
  const body = example('id="a" data-b auto-run panel="keys" theme="Dark" height="tall"', "PING") + blocks("PING");
  const all = await embed(body, upgrading("data-auto-run"));
  for (const at of [0, 1]) await live(all.nth(at));
  expect(warnings.sort()).toEqual(["auto-run", "data-auto-run", 'height="tall"', "panel", 'theme="Dark"']);
});

for (const [fault, cause] of [
  ["connect-src 'none'", /\(connect-src\) forbids/],
  ["require-trusted-types-for 'script'; trusted-types mine", /glasskey, in trusted-types/],
  ["ui.wasm", /files are missing/],
  ["stage.js", /this site lacks its files/],
]) {
  test(`a load that fails for ${fault} says so`, async ({ page, embed, errors }) => {
    const isPolicy = fault.includes(" ");
    const absent = { status: 404, headers: { "Access-Control-Allow-Origin": "*" } };
    if (!isPolicy) await page.context().route(`**/${fault}`, (route) => route.fulfill(absent));
    const shown = await embed(example("autorun", "PING"), {
      headers: isPolicy ? { "Content-Security-Policy": fault } : {},
    });
    await expect(shown.getByRole("status")).toHaveText(cause);
    await page.close();
    expect(errors.splice(0).join()).toContain("Glasskey could not start an example");
  });
}

test("the manual's page mounts the playground", async ({ page, embed }) => {
  await embed(fences("docs/api.md", "html")[0].replace('"./glasskey/', '"glasskey/'), { head: "" });
  await expect(replies(page)).toHaveText(["OK"]);
});

for (const sandbox of ["", 'sandbox="allow-scripts"']) {
  test(`the iframe of the docs runs ${sandbox}`, async ({ page, embed }) => {
    // The test server's policy allows no worker from a blob, which is the only kind that a sandbox can start.
    await embed(FRAME.replace("<iframe", `<iframe ${sandbox}`).replace('"glasskey/', '"/copy/'), { head: "" });
    await expect(replies(page.frameLocator("iframe"))).toHaveText(["OK", '"hello"']);
  });
}

test("a fragment stays text, and reaches no saved data", async ({ page, site }) => {
  await (await visit(page, site)).run("SET secret mine");
  const text = encodeURIComponent('GET secret\nECHO "<img src=x> &lt; 100%"');
  await page.goto(`${site}embed.html#autorun&save&workspace=default&onclick=alert(1)&text=${text}%0AECHO +inf`);
  await expect(replies(page)).toHaveText(["(nil)", '"<img src=x> &lt; 100%"', '"+inf"']);
  expect(await page.locator("glasskey-console").evaluate((shown) => shown.getAttributeNames())).toEqual([
    "autorun",
    "height",
  ]);
  await consoleIn(page).input.press("ArrowUp");
  await expect(consoleIn(page).input).not.toHaveValue(/mine/);
});

test("every example draws the same, and so does the playground that it opens", async ({ page, embed }) => {
  const text = `SADD tickets ${Array.from({ length: 100 }, (_, at) => at).join(" ")}`;
  await embed(example("autorun", text) + example('autorun workspace="w"', text));
  const [alone, sharing] = await page.locator("glasskey-console").all();
  const draw = async (cli) => {
    await expect(cli.log).toContainText("(integer) 100");
    return cli.run("SRANDMEMBER tickets 5");
  };
  const link = alone.getByRole("link", { name: "Open in the playground" });
  await expect(consoleIn(alone).log).toContainText("(integer) 100");
  const playground = await visit(await page.context().newPage(), await link.getAttribute("href"));
  const drawn = await draw(playground);
  await page.bringToFront();
  await sharing.scrollIntoViewIfNeeded();
  expect([await draw(consoleIn(alone)), await draw(consoleIn(sharing))]).toEqual([drawn, drawn]);
});

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { audit, consoleIn, expect, test, visit } from "./harness.js";
import { labIn } from "./labs.js";

const fixture = (name) => readFileSync(new URL(`../../lab/fixtures/${name}`, import.meta.url));
const linkTo = (bytes) => `#lab=pipelining&run=${deflateSync(bytes).toString("base64url")}`;
const figure = (page, name = "Pipelining") => page.getByRole("figure", { name, exact: true });

/** Opens a lab, which for someone who wants less motion waits at its start. */
async function open(page, url) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(url);
  await expect(page.getByRole("figure")).toBeVisible();
  const lab = labIn(page);
  return { ...lab, cli: consoleIn(lab.node) };
}

test("every scenario of every lab runs to its end", async ({ page, site }) => {
  test.slow();
  const lab = await open(page, `${site}#lab=pipelining`);
  const tabs = page.getByRole("navigation", { name: "Labs" }).getByRole("link");
  const titles = await tabs.allTextContents();
  expect(titles).toContain("Pipelining");
  const skip = page.getByRole("button", { name: "Skip to the next part" });
  for (const title of titles) {
    await tabs.filter({ hasText: title }).click();
    await expect(page.getByRole("heading", { level: 2 }).first()).toHaveText(title);
    const scenarios = (await page.getByRole("group", { name: "Scenarios" }).getByRole("button").all()).slice(1);
    expect(scenarios.length, title).toBeGreaterThanOrEqual(3);
    for (const scenario of scenarios) {
      await scenario.click();
      await expect(scenario).toHaveAttribute("aria-pressed", "true");
      await expect(lab.time).toHaveText("0:00.000");
      // Each press waits its turn in the worker, and those after the end do nothing.
      await skip.evaluate((button) => Array.from({ length: 40 }, () => button.click()));
      await expect(skip, await scenario.textContent()).toBeDisabled({ timeout: 50_000 });
      await lab.arrived();
      const told = lab.events.locator("[data-tone=story]");
      expect(await told.count()).toBeGreaterThan(0);
      await expect(told.last()).toContainText(await lab.narration.textContent());
      await expect(page.getByRole("figure")).toBeVisible();
    }
  }
});

test("the labs are fetched when opened, and leave the workspace as it was", async ({ page, site }) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url().split("/").pop()));
  const own = await visit(page, site);
  await own.run("SET greeting mine");
  await own.input.fill("GET greeting");
  expect(fetched.filter((name) => /^labs(-|\.wasm)/.test(name))).toEqual([]);

  await page.getByRole("button", { name: "Labs" }).click();
  await expect(own.input).toBeHidden();
  await expect(page.getByRole("listitem").last().locator(".gk-scene")).toBeVisible({ timeout: 30_000 });
  await audit(page);
  await page.getByRole("link", { name: "Pipelining", exact: true }).click();
  const lab = labIn(page);
  await expect(lab.slider).not.toHaveValue("0");
  expect(await consoleIn(lab.node).run("SET greeting theirs", "FLUSHALL")).toBe("OK");
  await page.goBack();
  await expect(figure(page)).toBeHidden();
  await page.goForward();
  await expect(figure(page)).toBeVisible();

  await page.getByRole("link", { name: "Playground" }).click();
  await expect(own.input).toBeFocused();
  await own.input.press("Enter");
  await expect(own.log).toContainText('"mine"');
  await expect.poll(() => page.workers().length).toBe(1);
});

test("time plays, steps and rewinds, and actions are played again", async ({ page, site }) => {
  const lab = await open(page, `${site}#lab=pipelining`);
  await expect(lab.time).toHaveText("0:00.000");
  await lab.press("Step to the next message or event");
  await expect(lab.time).not.toHaveText("0:00.000");
  await lab.seek(1000);
  await lab.link.getByLabel("Delay").selectOption("600");
  await lab.seek(2000);
  await lab.press("Cut");
  await lab.seek(3000);
  await lab.press("Heal");
  await page.getByLabel("Workload rate").selectOption("Off");

  await lab.events.getByRole("button", { name: /is cut/ }).click();
  await expect(lab.time).toHaveText("0:02.000");
  await expect(lab.link.getByRole("button", { name: "Heal", exact: true })).toBeVisible();
  await expect(lab.events).not.toContainText("is healed");
  await expect(page.getByLabel("Workload rate")).toHaveValue("1");
  await lab.controls.getByLabel("Speed").selectOption("10×");
  await lab.press("Play");
  await expect(lab.events).toContainText("is healed");
  await expect(page.getByLabel("Workload rate")).toHaveValue("0");
  await lab.press("Pause");

  await lab.press("Restart");
  await expect(lab.time).toHaveText("0:00.000");
  await lab.seek(6000);
  await expect(lab.events).not.toContainText("is cut");
  await page.getByRole("group", { name: "Picture" }).press(",");
  await expect(lab.time).toHaveText("0:01.000");
});

test("a node has the real console and key browser, through a crash and a rewind", async ({ page, site }) => {
  const { cli, ...lab } = await open(page, `${site}#lab=pipelining`);
  await lab.node.getByRole("combobox", { name: "Node" }).selectOption("redis-2");
  await lab.seek(1000);
  expect(await cli.run("SET greeting hello", "SAVE", "SET late lost")).toBe("OK");
  await audit(page);
  await lab.press("Keys");
  await page.getByRole("treeitem", { name: /greeting/ }).click();
  await expect(lab.node.locator(".gk-inspector:visible")).toContainText("hello");
  await lab.press("Console");

  await lab.seek(2000);
  await lab.press("Crash");
  await expect(lab.node).toContainText("redis-2 is down");
  await cli.send("PING");
  await expect(cli.log).toContainText("Could not connect to Redis at 10.0.0.4:6379");
  await lab.press("Start");
  expect(await cli.run("MGET greeting late")).toBe('1) "hello"\n2) (nil)');
  await lab.seek(1500);
  expect(await cli.run("GET late")).toBe('"lost"');
  expect(await cli.run("CONFIG SET script-time-limit 20", 'EVAL "while true do end" 0')).toContain("time limit");
});

test("a console on a cluster's node explains a redirect, and follows it with -c", async ({ page, site }) => {
  const { cli, ...lab } = await open(page, `${site}#lab=cluster`);
  expect(await cli.run("SET foo bar")).toBe("(error) MOVED 12182 10.0.0.3:6379");
  await expect(cli.log).toContainText("Another node serves this key's slot");
  await page.getByRole("button", { name: /Follow redirects/ }).click();
  expect(await cli.run("SET foo bar")).toBe("OK");
  await expect(cli.log).toContainText("-> Redirected to slot [12182] located at 10.0.0.3:6379");

  const source = JSON.parse(await cli.run("CLUSTER MYID"));
  const target = JSON.parse(await cli.run("GET b", "CLUSTER MYID"));
  await cli.run(`CLUSTER SETSLOT 12182 IMPORTING ${source}`, "GET foo", `CLUSTER SETSLOT 12182 MIGRATING ${target}`);
  expect(await cli.run("SET {foo}new here")).toBe("OK");
  expect(await cli.run("CLUSTER GETKEYSINSLOT 12182 9")).toBe('1) "{foo}new"');
  await expect(cli.log.locator(".gk-ps").last()).toHaveText("10.0.0.1:6379> ");
  expect(await cli.run("MGET a b")).toContain("CROSSSLOT");
  await expect(cli.log).toContainText("the same hash tag");

  await cli.run("30 SET key:{i} {i}");
  expect(await cli.run("GET key:17")).toBe('"17"');
  await lab.node.getByRole("combobox", { name: "Node" }).selectOption("node-3");
  await lab.press("Crash");
  await lab.node.getByRole("combobox", { name: "Node" }).selectOption("node-1");
  await cli.send("GET foo");
  await expect(cli.log).toContainText("Could not connect to Redis at 10.0.0.3:6379");
  expect(await cli.run("GET b")).toBe("(nil)");
});

test("a scenario that is upset says so, and Space then pauses", async ({ page, site }) => {
  const lab = await open(page, `${site}#lab=sentinel/failover`);
  await lab.press("Play");
  await lab.press("Crash");
  await expect(lab.narration).toContainText("the scenario stops here");
  await page.keyboard.press("Space");
  await expect(lab.controls.getByRole("button", { name: "Play" })).toBeVisible();
  await lab.node.getByRole("combobox", { name: "Node" }).selectOption("s1");
  const cli = consoleIn(lab.node);
  await cli.run("SET a 1");
  await expect(cli.log).toContainText("A sentinel holds no data");
  await expect(lab.events).toContainText("s1 SET a 1");
});

test("a link replays its run in a fresh browser, and after a reload", async ({ page, site, browser }) => {
  const { cli, ...lab } = await open(page, `${site}#lab=pipelining`);
  await page.getByRole("button", { name: /another seed/ }).click();
  await lab.seek(1200);
  await lab.press("Isolate");
  await lab.seek(2500);
  const digest = await cli.run("SADD pool a b c d e f g h", "SPOP pool 4", "DEBUG DIGEST");
  await lab.press("Share");
  const link = await page.getByRole("dialog").getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");

  const fresh = await browser.newPage({ serviceWorkers: "block" });
  const other = await open(fresh, link);
  await fresh.reload();
  await expect(other.time).toHaveText("0:02.500");
  await expect(other.events).toHaveText(await lab.events.textContent());
  expect(await other.cli.run("DEBUG DIGEST")).toBe(digest);
  await fresh.close();
});

test("a link of the first version ends as it does natively, and bad ones are explained", async ({ page, site }) => {
  const run = fixture("run-1.bin");
  const { cli } = await open(page, site + linkTo(run));
  expect(await cli.run("DEBUG DIGEST")).toBe(fixture("run-1.digest").toString().trim());
  for (const [fragment, reason] of [
    [linkTo(run).slice(0, -9), "cut short"],
    [linkTo(Buffer.from([2, ...run.subarray(1)])), "newer Glasskey"],
    [linkTo(Buffer.alloc(3 << 20)), "more than a run may"],
    ["#lab=sentinel/mystery", "no lab or scenario called “sentinel/mystery”"],
  ]) {
    await page.goto(site + fragment);
    await expect(page.getByRole("alert")).toContainText(reason);
  }
});

test("a failed download and a crash can be tried again", async ({ page, context, site, errors }) => {
  await context.route("**/labs.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.goto(`${site}#lab=pipelining`);
  await expect(page.getByRole("alert")).toContainText("could not be downloaded");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(figure(page)).toBeVisible();

  await labIn(page).press("Pause");
  const worker = page.workers().findLast((worker) => worker.url().endsWith("labs-worker.js"));
  await worker.evaluate(() => {
    performance.now = () => {
      throw new Error("A stopped clock");
    };
  });
  // Any frame will meet it, and a new width asks for one.
  await page.setViewportSize({ width: 1300, height: 860 });
  await expect(page.getByRole("alert")).toContainText("The lab crashed");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(figure(page)).toBeVisible();
  errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("503")));
});

test("a lab fits a laptop without scrolling, and a phone in Chinese and the dark", async ({ page, site }) => {
  const overflow = (selector, side) =>
    page.locator(selector).evaluate((box, side) => box[`scroll${side}`] - box[`client${side}`], side);
  await open(page, `${site}#lab=pipelining/race`);
  expect([await overflow("html", "Height"), await overflow(".gk-lab-figure", "Height")]).toEqual([0, 0]);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.getByRole("button", { name: "中文" }).click();
  await expect(figure(page, "管道")).toBeVisible();
  for (const box of [".gk-labs > header", ".gk-lab", ".gk-lab-figure .gk-stage"]) {
    await expect.poll(() => overflow(box, "Width"), box).toBe(0);
  }
  await audit(page);
  await page.locator(".gk-lab-side > :last-child").scrollIntoViewIfNeeded();
  await page.getByRole("link", { name: "哨兵" }).click();
  await expect(page.getByRole("group", { name: "场景" })).toBeInViewport();
});

import { expect, test, visit } from "./harness.js";

test("data survives a reload and a restart of the browser", async ({ launch, site }) => {
  let browser = await launch();
  let page = await browser.newPage();
  let cli = await visit(page, site);
  await cli.run("ZADD scores 1 ada 2 李雷", "SETBIT bits 0 1", "SET lease held EX 1000");
  await expect(page.getByText("Saved in this browser")).toBeVisible();
  await page.reload();
  expect(await cli.run("ZINCRBY scores 5 ada")).toBe('"6"');
  await browser.close();

  browser = await launch();
  page = await browser.newPage();
  cli = await visit(page, site);
  expect(await cli.run("ZRANGE scores 0 -1")).toBe('1) "李雷"\n2) "ada"');
  expect(await cli.run("GET bits")).toBe('"\\x80"');
  expect(await cli.run("TTL lease")).toMatch(/^\(integer\) (9\d\d|1000)$/);
});

for (const file of ["worker.js", "engine.wasm"]) {
  test(`a missing ${file} is reported, and Restart tries again`, async ({ page, context, site, errors }) => {
    await context.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    const cli = await visit(page, site);
    await expect(page.getByRole("alert")).toContainText(file);
    await context.unroute(`**/${file}`);
    errors.length = 0;
    await page.getByRole("button", { name: "Restart" }).click();
    expect(await cli.run("PING")).toBe("PONG");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("each storage trouble is put in plain words, with its reason", async ({ page, site }) => {
  await visit(page, site);
  await page.evaluate(async (site) => {
    const { mount } = await import(`${site}mount.js`);
    const { port1, port2 } = new MessageChannel();
    window.report = (storage) => port2.postMessage({ storage });
    document.body.replaceChildren();
    await mount(document.body, { openPort: () => port1 });
  }, site);
  for (const [state, words] of [
    ["denied", "gone when you close the tab"],
    ["failed", "could not be saved"],
    ["unreadable", "left untouched"],
  ]) {
    await page.evaluate((state) => window.report({ [state]: { reason: `<${state}>` } }), state);
    await expect(page.getByRole("alert")).toContainText(new RegExp(`${words}.*<${state}>`));
  }
  for (const [state, words] of [
    ["saving", "Saving…"],
    ["memory", "In memory only, not saved"],
  ]) {
    await page.evaluate((state) => window.report(state), state);
    await expect(page.getByRole("banner").getByRole("status")).toHaveText(words);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

import { audit, expect, test } from "./harness.js";

const inspector = (page) => page.getByRole("region", { name: "Inspector" });
const lines = (page, name) => inspector(page).getByRole("list", { name }).getByRole("listitem");
const open = (page) => inspector(page).getByRole("button", { name: "Memory", exact: true }).click();

for (const colorScheme of ["light", "dark"]) {
  test(`the memory view leads from a prefix to its biggest key (${colorScheme})`, async ({ page, cli }) => {
    await page.emulateMedia({ colorScheme });
    await cli.run("SETRANGE cache:page:1 50000 x", "SET cache:page:2 v EX 900", "HSET user:1 a 1", "SADD tags a");
    await open(page);
    await expect(lines(page, "By type")).toHaveText([/^string2 keys/, /1 key/, /1 key/]);
    await expect(lines(page, "By prefix")).toHaveText([/^cache:2 keys/, /^user:1 key/, /^No further prefix1 key/]);
    await audit(page);

    await lines(page, "By prefix").first().click();
    await expect(lines(page, "By prefix")).toHaveText([/^cache:page:2 keys.*100%/]);
    await expect(lines(page, "Biggest keys")).toHaveText([/cache:page:150,001 bytes · raw/, /cache:page:2/]);
    const usage = Number((await cli.run("MEMORY USAGE cache:page:1")).split(" ")[1]);
    const biggest = lines(page, "Biggest keys").first().getByRole("button");
    await expect(biggest).toHaveAttribute("title", `${usage.toLocaleString("en")} bytes`);
    await biggest.click();
    await expect(inspector(page).getByRole("heading", { level: 2 }).last()).toHaveText("cache:page:1");
    await open(page);
    await expect(lines(page, "Biggest keys")).toHaveCount(2);
  });
}

test("the memory view follows writes, and narrows to one type", async ({ page, cli }) => {
  await open(page);
  await expect(page.getByText("There are no keys here.")).toBeVisible();
  await cli.run(`EVAL "for n = 1, 15000 do redis.call('SET', n .. ':k', 'v') end" 0`);
  await expect(inspector(page).getByRole("heading", { level: 2 }).last()).toContainText("15,000 keys");
  await expect(lines(page, "By prefix")).toHaveCount(5);
  await inspector(page).getByRole("button", { name: "Show 20 more" }).click();
  await expect(lines(page, "By prefix").last()).toContainText("Other prefixes (14,976)");
  await cli.run(`RPUSH ${"q".repeat(600)} a b c`);
  await lines(page, "By type").filter({ hasText: "list" }).click();
  await expect(lines(page, "Biggest keys")).toHaveText([/q…3 elements · listpack/]);
  await lines(page, "Biggest keys").click();
  await expect(inspector(page).getByRole("heading", { level: 2 }).last()).toContainText("qqq");
  await expect(page.getByRole("treeitem", { name: /^q+…/, selected: true })).toBeInViewport();
});

test("the memory view tells keys with no TTL from the others, and groups names with no colon", async ({
  page,
  cli,
}) => {
  await cli.run("MSET rate_limit_a 1 rate_limit_b 1", "SET session v EX 900");
  await open(page);
  await expect(inspector(page).getByText(/In native Redis/)).toBeInViewport();
  await expect(inspector(page).getByRole("button", { name: /^With a TTL · 1 key · \d+ B$/ })).toBeVisible();
  await inspector(page)
    .getByRole("button", { name: /^No TTL · 2 keys/ })
    .click();
  await expect(lines(page, "Biggest keys")).toHaveText([/rate_limit_a/, /rate_limit_b/]);
  await lines(page, "By prefix").filter({ hasText: "rate_limit_2 keys" }).click();
  await expect(inspector(page).getByRole("navigation", { name: "Prefix" })).toHaveText("All keysrate_limit_");
});

test("the inspector says when a key is in another database than the console", async ({ page, cli }) => {
  await cli.run("SELECT 5", "RPUSH far a b", "SELECT 0");
  await open(page);
  await inspector(page)
    .getByRole("button", { name: /^db5 · 1 key · \d+ B$/ })
    .click();
  await lines(page, "Biggest keys").click();
  await expect(inspector(page)).toContainText("This key is in db5, but the console is in db0.");
  expect(await cli.run("LLEN far")).toBe("(integer) 0");
  await expect(inspector(page)).toContainText("db0 has no key of this name, but there is one in db5.");
  await audit(page);
  await inspector(page).getByRole("button", { name: "SELECT 5" }).click();
  await expect(inspector(page)).toContainText("2 elements");
  await expect(inspector(page)).not.toContainText("the console is in");
  expect(await cli.run("LLEN far")).toBe("(integer) 2");
});

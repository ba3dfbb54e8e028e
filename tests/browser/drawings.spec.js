import { expect, test } from "./harness.js";

const inspector = (page) => page.getByRole("region", { name: "Inspector" });
const range = (count) => Array.from({ length: count }, (_, n) => n);
const members = (count) => range(count).map((n) => `${n} m${n}`);

test("each type's value is shown a page at a time", async ({ page, cli }) => {
  const rows = inspector(page).getByRole("table", { name: "Value" }).locator("tbody tr");
  await cli.run(`RPUSH list ${range(30).join(" ")}`);
  await expect(rows).toHaveCount(25);
  await inspector(page).getByRole("button", { name: "Next page" }).last().click();
  await expect(rows).toHaveText(["2525", "2626", "2727", "2828", "2929"]);
  await cli.run("HSET hash name Ann code 7", "HEXPIRE hash 7200 FIELDS 1 code");
  await expect(rows).toHaveText([/^code7(2h 0m|1h 59m)$/, "nameAnn"]);
  await cli.run("SADD set 3 1");
  await expect(rows).toHaveText(["1", "3"]);
  await expect(inspector(page)).toContainText("intset");
  await cli.run("DEL set");
  await expect(inspector(page)).toContainText("There is no such key");
});

test("markup stays text in every view", async ({ page, cli }) => {
  const markup = "<img/src=x>";
  const lines = ["SET $ $", "HSET $h $ $", "ZADD $z 1 $", `ZADD $z ${members(200).join(" ")} 1 $`, "PUBLISH $ $"];
  for (const line of lines) {
    await cli.run(line.replaceAll("$", markup));
    await expect(inspector(page)).toContainText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  }
  await expect(page.getByRole("tree")).toContainText(markup);
});

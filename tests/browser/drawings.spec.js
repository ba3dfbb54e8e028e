import { addConsole, expect, test } from "./harness.js";

const figure = (page, kind) => page.getByRole("figure", { name: new RegExp(`^${kind}`) });
const inspector = (page) => page.getByRole("region", { name: "Inspector" });
const range = (count) => Array.from({ length: count }, (_, n) => n);
const members = (count) => range(count).map((n) => `${n} m${n}`);

test("messages fan out to channels and patterns, or reach nobody", async ({ page, cli }) => {
  const [second, third] = [await addConsole(page, 2), await addConsole(page, 3)];
  await second.send("SUBSCRIBE news");
  await third.send("PSUBSCRIBE n*");
  const pubsub = figure(page, "Pub/Sub");
  await expect(pubsub.getByRole("img")).toHaveAccessibleName(/news is heard by Console 2\. n\* is heard by Console 3/);

  await cli.run("PUBLISH news hello");
  await expect(pubsub.getByRole("row").nth(1).getByRole("cell")).toHaveText(["Console 1", "news", "hello", "2"]);
  await expect(pubsub.locator(".gk-route")).toHaveCount(4);
  await cli.run("PUBLISH void anyone?", "SET k v");
  await inspector(page).getByRole("button", { name: "Pub/Sub" }).click();
  await expect(pubsub.getByRole("row").nth(1)).toContainText("nobody");
  await expect(pubsub).toContainText("2 published · 2 delivered");
});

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

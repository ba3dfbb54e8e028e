import { figure, outline, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("subscribers are added, and a message fans out to them or reaches nobody", async ({ page, cli }) => {
  await cli.run("PUBLISH void anyone?");
  const pubsub = figure(page, "Pub/Sub");
  const press = (name) => pubsub.getByRole("button", { name, exact: true }).click();
  await expect(sentence(pubsub)).toContainText("reached nobody");

  await press("Add subscriber");
  await expect(sentence(pubsub)).toContainText("Console 2 subscribed to channel news");
  await pubsub.getByRole("textbox", { name: "Pattern" }).fill("ne*");
  await press("Add by pattern");
  await expect(outline(pubsub)).toContainText(["pattern ne* is heard by Console 3", "news is heard by Console 2"]);

  await press("Publish");
  await expect(sentence(pubsub)).toContainText("PUBLISH replies 2.");
  await expect(pubsub.getByRole("row").nth(1).getByRole("cell")).toHaveText(["Console 1", "news", "hello", "2"]);
  await expect(pubsub).toContainText("2 published · 2 delivered · 1 reached nobody");
  expect((await walk(pubsub))[3]).toContain("1 pattern tested, 1 matched");
  await audit(page);
});

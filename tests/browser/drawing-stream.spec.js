import { figure, picture, sentence, sprite, walk } from "./figures.js";
import { addConsole, audit, expect, test } from "./harness.js";

test("a stream's entry is read, claimed and acknowledged from its drawing", async ({ page, cli }) => {
  await cli.run("XADD jobs 1-0 job resize", "XADD jobs 2-0 job mail");
  const stream = figure(page, "Stream");
  const press = (name) => stream.getByRole("button", { name, exact: true }).click();
  await expect(sentence(stream)).toContainText("XADD added 2-0");
  await press("Create");
  await expect(sentence(stream)).toContainText("Group workers starts after 0-0, with lag 2");
  await press("Read");
  await expect(sentence(stream)).toContainText("alice got 1 entry");

  await stream.getByRole("textbox", { name: "Consumer" }).fill("bob");
  await press("Claim");
  await expect(sentence(stream)).toContainText("bob claimed 1 entry");
  const pending = sprite(stream, "hold 0 1-0");
  await walk(stream, (step) => expect(pending).toHaveAccessibleName(step === 0 ? /Held by alice/ : /Held by bob/));
  await expect(pending).toHaveAccessibleName(/idle [1-9]\d*s, delivery count 2/);
  await audit(page);

  await pending.click();
  await expect(sentence(stream)).toContainText("lag 1 and 0 pending");
  await expect(cli.log).toContainText("XACK jobs workers 1-0");
});

test("a blocked reader waits under the stream until an entry is added", async ({ page, cli }) => {
  await cli.run("XADD jobs 1-0 job resize");
  await (await addConsole(page)).send("XREAD BLOCK 0 STREAMS jobs $");
  const stream = figure(page, "Stream");
  await expect(picture(stream)).toContainText("blocked, waiting: Console 2");
  await stream.getByRole("button", { name: "Add", exact: true }).click();
  await expect(sentence(stream)).toContainText("XREAD returned");
  await expect(sprite(stream, "waiting")).toHaveCount(0);
});

import { figure, outline, sentence, sprite, walk } from "./figures.js";
import { addConsole, audit, expect, test, visit } from "./harness.js";

const open = (page) => page.getByRole("region", { name: "Inspector" }).getByRole("button", { name: "Clients" }).click();

test("a WATCH broken from another tab is drawn after the fact", async ({ page, cli, context, site }) => {
  await cli.run("WATCH stock", "MULTI", "DECR stock");
  await (await visit(await context.newPage(), site)).run("SET stock 0");
  await page.bringToFront();
  await open(page);
  const clients = figure(page, "Clients");
  await expect(sentence(clients)).toContainText("from Tab 2 · Console 1 changed stock, which breaks the WATCH");
  await expect(outline(clients).last()).toHaveText("MULTI queue of Console 1 (1): DECR stock");

  expect(await cli.run("EXEC")).toBe("(nil)");
  await expect(sentence(clients)).toContainText("The EXEC of Console 1 fails");
  expect((await walk(clients))[2]).toContain("DECR stock does not run yet");
  await audit(page);
});

test("a scene acts out a blocking queue in consoles that are free", async ({ page, cli }) => {
  await cli.run("RPUSH demo:1 mine");
  await (await addConsole(page)).run("MULTI");
  await open(page);
  const clients = figure(page, "Clients");
  await clients.getByRole("button", { name: "Act out a blocking queue" }).click();
  await expect(outline(clients).filter({ hasText: "wakes" })).toContainText(
    "Console 4 wrote demo:2, which wakes Console 1",
  );
  await expect(sprite(clients, "thread")).toContainText("one thread");
  await expect(cli.log).toContainText('"job"');
});

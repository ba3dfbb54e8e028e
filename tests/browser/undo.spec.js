import { audit, chooseInMenu, expect, test, visit } from "./harness.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const undo = (page) => button(page.getByRole("banner"), "Undo");
const redo = (page) => button(page.getByRole("banner"), "Redo");
const timeline = (page) => page.getByRole("region", { name: "Timeline" });
const key = (page, name) => page.getByRole("treeitem", { name });

test("FLUSHALL is one undo away after a reload, and one redo after another", async ({ page, cli, site }) => {
  await expect(undo(page)).toBeDisabled();
  await cli.run("SET precious 1 EX 1000", "FLUSHALL", "SET later 2");
  await visit(page, site);
  await expect(undo(page)).toHaveAttribute("title", "Undo: FLUSHALL and any changes since");
  await undo(page).click();
  await expect(timeline(page)).toContainText("only be undone together: FLUSHALL and any changes since");
  await expect(key(page, "later")).toBeVisible();
  await button(timeline(page), "Undo them all").click();
  await expect(timeline(page)).toContainText("In the past");
  await expect(key(page, "precious")).toBeVisible();

  cli = await visit(page, site);
  expect(await cli.run("KEYS *")).toBe('1) "precious"');
  await button(timeline(page), "Back to the present").click();
  await expect(timeline(page)).toBeHidden();
  expect(await cli.run("KEYS *")).toBe('1) "later"');
});

test("the key browser and the inspector follow the timeline", async ({ page, cli }) => {
  await cli.run("RPUSH fruit apple", "RPUSH fruit banana", "HSET user name Ada", "ACL SETUSER ann >hunter2");
  await button(page, "Timeline").click();
  const steps = timeline(page).getByRole("listitem");
  await expect(steps).toHaveText([/Start/, /apple/, /banana/, /Ada/, /ACL SETUSER "?\(redacted\)/]);
  const inspector = page.getByRole("region", { name: "Inspector" });
  const slider = timeline(page).getByRole("slider");
  await slider.fill("1");
  await expect(key(page, "user")).toBeHidden();
  await expect(inspector).toContainText("apple");
  await expect(inspector).not.toContainText("banana");
  await slider.press("ArrowRight");
  await expect(inspector).toContainText("banana");
  await audit(page);

  await steps.nth(3).getByRole("button").click();
  await expect(inspector).toContainText("Ada");
  await expect(slider).toHaveValue("3");
  await cli.run("SET other 1");
  await expect(steps).toHaveText([/Start/, /apple/, /banana/, /Ada/, /SET other 1/]);
  await expect(redo(page)).toBeDisabled();
  await button(timeline(page), "Forget history").click();
  await expect(undo(page)).toBeDisabled();
});

test("Ctrl+Z undoes outside text fields, for every tab", async ({ page, cli, context, site }) => {
  await cli.run("SET a 1", "SET b 2");
  await cli.input.press("Control+z");
  await cli.run("SET c 3");
  const other = await context.newPage();
  await visit(other, site);
  await undo(other).focus();
  await other.keyboard.press("Control+z");
  await expect(timeline(other)).toContainText("undid SET c 3");
  await page.bringToFront();
  await expect(timeline(page)).toContainText("undid SET c 3");
  expect(await cli.run("EXISTS a b c")).toBe("(integer) 2");

  await page.close();
  await expect(timeline(other)).toContainText("before the reload");
  await other.keyboard.press("Control+Shift+z");
  await expect(key(other, /^c\b/)).toBeVisible();
});

test("an import is one step, in a workspace that is only in memory too", async ({ page, site }) => {
  await page.context().route("**/worker.js", async (route) => {
    const body = await (await route.fetch()).text();
    const denial = 'IDBFactory.prototype.open = () => { throw new DOMException("denied", "SecurityError"); };';
    await route.fulfill({ body: denial + body, contentType: "text/javascript" });
  });
  const cli = await visit(page, site);
  await cli.run("SET mine 1");
  await expect(page.getByRole("banner")).toContainText("Not saved");
  const dialog = await chooseInMenu(page, "Import");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(dialog, "Choose files").click()]);
  await chooser.setFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("SET mine 2\nSET theirs 3\n") });
  await dialog.getByRole("radio", { name: /^Add/ }).check();
  await button(dialog, "Import").click();
  await expect(undo(page)).toHaveAttribute("title", "Undo: Import");
  await page.keyboard.press("Escape");
  await undo(page).click();
  await expect(timeline(page)).toContainText("undid Import");
  expect(await cli.run("MGET mine theirs")).toBe('1) "1"\n2) (nil)');
});

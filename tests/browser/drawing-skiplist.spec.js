import { figure, picture, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a skiplist steps through an insert, and traces what is asked", async ({ page, cli }) => {
  await cli.run("CONFIG SET zset-max-listpack-entries 0");
  await cli.run("ZADD board 10 ann 20 bo 30 cy 50 eve");
  await cli.run("ZADD board 40 dee");
  const skiplist = figure(page, "Skiplist");
  await expect(sentence(skiplist)).toContainText("dee went in at rank 3");
  const sentences = await walk(skiplist);
  expect(sentences[0]).toContain("is not there");
  expect(sentences[1]).toContain("flips two coins");
  expect(sentences.at(-2)).toContain("The spans add up to 3");

  await skiplist.getByRole("textbox", { name: "Score" }).fill("25");
  await skiplist.getByRole("button", { name: "Trace score" }).click();
  await expect(sentence(skiplist)).toContainText("2 − 0 = 2");
  await picture(skiplist)
    .getByRole("button", { name: /^eve, score 50/ })
    .press("Enter");
  await expect(sentence(skiplist)).toContainText("eve add up to 4");
  await audit(page);
});

test("a long skiplist counts the nodes that it does not draw", async ({ page, cli }) => {
  await cli.run(`EVAL "for i = 1, 2000 do redis.call('ZADD', 'long', i, 'm' .. i) end" 0`);
  await cli.run("ZRANK long m1234");
  const skiplist = figure(page, "Skiplist");
  await expect(sentence(skiplist)).toContainText("add up to 1,233");
  const bands = await picture(skiplist)
    .getByText(/^[\d,]+ more$/)
    .allTextContents();
  const hidden = bands.reduce((sum, band) => sum + Number(band.replace(/\D/g, "")), 0);
  await expect(picture(skiplist).locator('[data-key^="node "]')).toHaveCount(2000 - hidden);
});

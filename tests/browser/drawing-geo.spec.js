import { figure, outline, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a map steps through a search cell by cell, and traces another", async ({ page, cli }) => {
  await cli.run("GEOADD cities 2.35 48.86 Paris 4.35 50.85 Brussels 4.9 52.37 Amsterdam 13.4 52.52 Berlin");
  const geo = figure(page, "Geo");
  await expect(sentence(geo)).toContainText("Paris is stored as the score 3663832801828718");

  await cli.run("GEOSEARCH cities FROMMEMBER Brussels BYRADIUS 200 km");
  await expect(sentence(geo)).toContainText("Found 2 places. The search read 4 cells, and measured 3");
  const sentences = await walk(geo);
  expect(sentences[1]).toContain("skips 5 cells");
  expect(sentences.filter((said) => said.startsWith("Cell "))).toHaveLength(4);
  await expect(outline(geo).filter({ hasText: "Paris" })).toContainText("outside");

  await geo.getByRole("textbox", { name: /^Member/ }).fill("13 52");
  await geo.getByRole("textbox", { name: /^Size/ }).fill("300");
  await geo.getByRole("button", { name: "Trace a box" }).click();
  await expect(sentence(geo)).toContainText("Found 1 place.");
  await audit(page);
});

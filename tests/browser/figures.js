// Finds a drawing, reads it and steps through it, in either language.

import { expect } from "./harness.js";

/** The figure whose name starts with `title`. */
export const figure = (page, title) => page.getByRole("figure", { name: new RegExp(`^${title}`) });

/** Its sentence, for `toContainText`. Wait for that of a command before walking its steps. */
export const sentence = (figure) => figure.locator(".gk-sentence");

/** Its picture, without the legend and the text alternative. */
export const picture = (figure) => figure.getByRole("group", { name: /^(Picture|图示)$/ });

/** The sprite with this key. */
export const sprite = (figure, key) => picture(figure).locator(`[data-key=${JSON.stringify(key)}]`);

/** The detail of what is pointed at. */
export const tip = (figure) => figure.locator(".gk-tip");

/** The lines of its text alternative. */
export const outline = (figure) => figure.getByRole("list", { name: /^(In words|文字描述)$/ }).getByRole("listitem");

export const scrubber = (figure) => figure.getByRole("slider", { name: /^(Step|步骤)$/ });

/** Goes through a story of several steps from its first, calling `visit(step)` at each. Returns their sentences. */
export async function walk(figure, visit = () => {}) {
  const slider = scrubber(figure);
  await slider.press("Home");
  const sentences = [];
  const steps = Number(await slider.getAttribute("max"));
  for (let step = 0; step < steps; step++) {
    if (step > 0) await slider.press("ArrowRight");
    await expect(figure.locator(".gk-count")).toHaveText(`${step + 1}/${steps}`);
    sentences.push(await sentence(figure).innerText());
    await visit(step);
  }
  return sentences;
}

// Drives the labs' screen, for the tests and the benchmark.

import { expect } from "@playwright/test";

export function labIn(page) {
  const [controls, node] = [
    page.getByRole("group", { name: "Time controls" }),
    page.getByRole("region", { name: "Node" }),
  ];
  const slider = controls.getByRole("slider", { name: "Time" });
  const arrived = () => expect(controls).toHaveAttribute("aria-busy", "false", { timeout: 50_000 });
  return {
    controls,
    node,
    slider,
    arrived,
    link: page.getByRole("region", { name: "Link" }),
    events: page.getByRole("log", { name: "Events" }),
    narration: page.locator(".gk-lab-figure .gk-sentence"),
    /** To the millisecond, while paused. */
    time: controls.locator(".gk-count"),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    async seek(millis) {
      await slider.fill(String(millis));
      await arrived();
    },
  };
}

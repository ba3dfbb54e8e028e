// How soon a lab opens and rewinds, and whether eight servers and two clients under a workload hold up the page.

import { labIn } from "../browser/labs.js";
import { timePlayground } from "./playground.js";

/** Runs in the page: the milliseconds between the pictures of the next ten seconds. */
function frameGaps() {
  const times = [];
  const observer = new MutationObserver(() => times.push(performance.now()));
  observer.observe(document.querySelector(".gk-lab-figure .gk-stage"), {
    subtree: true,
    childList: true,
    attributeFilter: ["transform"],
  });
  const gaps = () => times.slice(1).map((time, at) => time - times[at]);
  return new Promise((resolve) => setTimeout(() => resolve(gaps(), observer.disconnect()), 10_000));
}

export async function labTimes() {
  const frames = {};
  const { times, tasks } = await timePlayground(
    () => {},
    async ({ page, time, during }) => {
      const lab = labIn(page);
      const go = (fragment) => page.evaluate((fragment) => location.assign(fragment), fragment);
      for (let round = 0; round < 5; round++) {
        await go("#");
        await page.getByRole("button", { name: "Labs" }).waitFor();
        await time("Opening a lab, with its worker", ["hashchange", "figure h3", "Cluster"], () => go("#lab=cluster"));
      }
      await lab.press("Add a shard");
      await page.getByRole("button", { name: "Rebalance" }).waitFor();
      await page.getByLabel("Workload rate").selectOption("100");
      const nodes = await lab.node.getByRole("combobox", { name: "Node" }).getByRole("option").count();
      await lab.press("Keys");
      for (const speed of ["1×", "10×"]) {
        await lab.controls.getByLabel("Speed").selectOption(speed);
        const name = `${nodes} nodes, 100 commands a second, at ${speed}`;
        await during(name, async () => {
          frames[`From frame to frame: ${name}`] = await page.evaluate(frameGaps);
        });
      }
      await lab.press("Restart");
      await during("Winding on ten minutes, and rewinding", async () => {
        // The timeline grows as the run does, so it is made to reach that far.
        await lab.slider.evaluate((slider) => {
          slider.value = slider.max = 600_000;
          slider.dispatchEvent(new Event("input", { bubbles: true }));
        });
        await lab.arrived();
        for (const shown of ["9:55.000", "9:50.000", "9:45.000"]) {
          const watched = ["click", ".gk-time[aria-busy=false] .gk-count", shown];
          await time("Rewinding a ten-minute run of the cluster", watched, () => lab.press("Rewind 5 seconds"));
        }
      });
    },
  );
  return { times: { ...times, ...frames }, tasks };
}

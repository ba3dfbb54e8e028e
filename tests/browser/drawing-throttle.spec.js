import { figure, picture, sentence, walk } from "./figures.js";
import { audit, expect, test } from "./harness.js";

test("a funnel fills, refuses, and is still drawn when its key has drained away", async ({ page, cli }) => {
  await cli.run("CL.THROTTLE api 1 1 3600");
  const limiter = figure(page, "Rate limiter");
  const send = limiter.getByRole("button", { name: "Send a request" });
  await expect(sentence(limiter)).toContainText("room for 1 more");
  await send.click();
  await expect(sentence(limiter)).toContainText("room for 0 more");
  await send.click();
  await expect(sentence(limiter)).toContainText("refused");
  expect((await walk(limiter))[1]).toContain("over the brim");
  await audit(page);
  await cli.run("TTL api");
  await expect(sentence(limiter)).toContainText("time to live");

  await cli.run("CL.THROTTLE quick 6 2 1");
  await expect(picture(limiter)).toContainText("no key");
  await cli.run("EXISTS quick");
  await expect(picture(limiter)).toContainText("room for 7");
});

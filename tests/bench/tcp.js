// `glasskey serve` against native Redis.

import { startGlasskey, startRedis } from "../node/servers.js";
import { withServer } from "./harness.js";
import { rateTable } from "./tables.js";
import { raceAll } from "./workloads.js";

export const tcpRates = () =>
  withServer(startRedis, (redis) =>
    withServer(startGlasskey, async (glasskey) => {
      rateTable(
        "The same over TCP, by the wall clock",
        { redis: "Native Redis" },
        await raceAll({ glasskey, redis }, 3),
      );
    }),
  );

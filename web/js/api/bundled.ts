// The package's entry for bundlers, which follow a worker's imports only if it is started in exactly this form.

import { startWorkersWith } from "./port.js";

startWorkersWith(() => new Worker(new URL("./worker.js", import.meta.url), { type: "module", name: "glasskey" }));

export * from "./glasskey.js";

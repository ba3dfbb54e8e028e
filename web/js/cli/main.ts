import { check } from "./check.js";
import { serve } from "./serve.js";

const USAGE = `Usage: glasskey serve [--port 6379] [--bind 127.0.0.1] [--data-limit BYTES] [--seed N] [--SETTING VALUE ...]

Runs Glasskey's engine on a TCP port, in memory. Settings are those of redis-server.

Usage: glasskey check [--update] [--strict] PATH...
  Runs the Redis transcripts in Markdown files, and exits 1 if a printed reply is wrong.
    --update           Rewrites the wrong replies
    --strict           Also exits 1 for a warning, or if there is no transcript`;

const [command, ...words] = process.argv.slice(2);
if (process.argv.some((word) => word === "--help" || word === "-h")) {
  console.log(USAGE);
} else if (command === "serve") {
  await serve(words).catch((error: Error) => {
    console.error(`glasskey: ${error.message}`);
    process.exitCode = 1;
  });
} else if (command === "check") {
  await check(words).catch((error: Error) => {
    console.error(`glasskey: ${error.message}`);
    process.exitCode = 2;
  });
} else {
  console.error(USAGE);
  process.exitCode = 2;
}

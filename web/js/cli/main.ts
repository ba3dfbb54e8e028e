import { readFileSync } from "node:fs";
import { check } from "./check.js";
import { playground } from "./playground.js";
import { serve } from "./serve.js";

const USAGE = `Glasskey is a see-through Redis that lives in a browser tab.

Usage: glasskey [--port 6379] [--http-port 7379] [--no-open]
  Serves the playground, and a Redis port through which redis-cli and your programs reach the open tab.
  Both are on 127.0.0.1.
    --port N           The Redis port; 0 picks a free one
    --http-port N      The playground's port. A browser keeps separate workspaces for each
    --no-open          Prints the link without opening a browser

Usage: glasskey --lan [--http-port 7379] [--bind ADDRESS] [--allow-host NAME ...]
  Serves the playground to the local network, for a classroom. There is no Redis port.
    --bind ADDRESS     One of this computer's addresses, instead of all
    --allow-host NAME  Answers to this name too, as well as to IP addresses and the computer's own name

Usage: glasskey serve [--port 6379] [--bind 127.0.0.1] [--data-limit BYTES] [--seed N] [--SETTING VALUE ...]
  Runs the engine on a TCP port, in memory, with no browser. Settings are those of redis-server, such as
  --replicaof HOST PORT.

Usage: glasskey check [--update] [--strict] PATH...
  Runs the Redis transcripts in Markdown files, and exits 1 if a printed reply is wrong.
    --update           Rewrites the wrong replies
    --strict           Also exits 1 for a warning, or if there is no transcript

Usage: glasskey --help | --version`;

const SUBCOMMANDS = new Map<string, (words: string[]) => Promise<void>>(Object.entries({ serve, check }));

const words = process.argv.slice(2);
const [first = "--"] = words;
const run = first.startsWith("-") ? () => playground(words) : SUBCOMMANDS.get(first);
if (first === "help" || words.some((word) => word === "--help" || word === "-h")) {
  console.log(USAGE);
} else if (first === "--version" || first === "-v") {
  console.log(JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version);
} else if (run) {
  await run(words.slice(1)).catch((error: NodeJS.ErrnoException) => {
    const isUsage = error.code?.startsWith("ERR_PARSE_ARGS");
    console.error(`glasskey: ${error.message}${isUsage ? "\nSee glasskey --help." : ""}`);
    // From check, 1 means a wrong reply.
    process.exitCode = isUsage || first === "check" ? 2 : 1;
  });
} else {
  console.error(`glasskey: There is no command "${first}".\n\n${USAGE}`);
  process.exitCode = 2;
}

// What the command table cannot say: the state that a command without keys needs, and the few that cannot be timed.

import { value } from "../workloads.js";
import { range } from "./data.js";
import { library, SCRIPT } from "./words.js";

/** By the start of a row's name. */
export const EXCLUDED = {
  "shutdown quit monitor sync psync": "It ends the connection, or turns it into a feed",
  "migrate failover": "It needs a second server",
  "cluster| asking readonly readwrite trimslots": "Outside the labs there is no cluster, so it is an error",
  "bgsave bgrewriteaof": "The work follows the reply",
  debug: "Its subcommands are not rows, and some of them crash or sleep",
  "script|kill function|kill": "It is an error unless a script is running",
  "acl|load acl|save config|rewrite module|load module|loadex module|unload": "It needs a file, so it is an error",
};

export function exclusion({ name }) {
  const covers = (start) => (start.endsWith("|") ? name.startsWith(start) : name === start);
  return Object.entries(EXCLUDED).find(([starts]) => starts.split(" ").some(covers))?.[1];
}

const each = (names, scene) => Object.fromEntries(names.split(" ").map((name) => [name, scene]));
const lines = (...lines) => ({ steps: () => lines });
const channels = (command, count) => [[command, ...range(count, (n) => `channel:${n}`)]];
const keys = ({ elements }) => ["FLUSHALL SYNC", ["MSET", ...range(elements, (n) => [`key:${n}`, value(n)]).flat()]];
const libraries = (count) => range(count, (n) => ["FUNCTION", "LOAD", library(`library${n}`)]);
const scripts = () => ["FUNCTION FLUSH SYNC", ["FUNCTION", "LOAD", library("library")], ["SCRIPT", "LOAD", SCRIPT]];
const HOT_KEYS = ["HOTKEYS START METRICS 2 CPU NET", "GET key", "HOTKEYS STOP"];

/**
 * By a row's name, or else its group. `setup(size, count)` comes before each round, untimed. `steps(n)` takes the
 * place of the row's forms, where a command makes sense only among others. A round has at `most` so many. With `usesUp`,
 * no two commands of a round may name the same channel.
 */
const SCENES = {
  ...each("keys scan randomkey dbsize swapdb save info memory|stats memory|doctor", { setup: keys }),
  ...each("flushall flushdb", { setup: keys, most: 1 }),
  "object|freq": { setup: () => ["CONFIG SET maxmemory-policy allkeys-lfu"] },
  // A large HyperLogLog seldom has a register that a new element raises.
  pfadd: { mayChangeNothing: true },

  ...each("multi exec", lines("MULTI", "INCR counter", "GET counter", "EXEC")),
  discard: lines("MULTI", "INCR counter", "DISCARD"),
  ...each("watch unwatch", lines("WATCH key other", "UNWATCH")),

  pubsub: {
    setup: ({ elements }) => [
      "HELLO 3",
      ...["SUBSCRIBE", "SSUBSCRIBE"].flatMap((command) => channels(command, elements)),
      ...channels("PSUBSCRIBE", 8),
    ],
  },
  ...each("subscribe psubscribe ssubscribe", { usesUp: true, setup: () => [] }),
  unsubscribe: { usesUp: true, setup: ({ elements }) => channels("SUBSCRIBE", elements) },
  punsubscribe: { usesUp: true, setup: ({ elements }) => channels("PSUBSCRIBE", elements) },
  sunsubscribe: { usesUp: true, setup: ({ elements }) => channels("SSUBSCRIBE", elements) },

  scripting: { setup: scripts },
  ...each("function|list function|dump", { setup: () => [...scripts(), ...libraries(10)] }),
  "function|delete": { setup: (_, count) => [...scripts(), ...libraries(count)], most: 100 },
  "function|load": { setup: scripts, most: 100 },
  ...each("function|flush script|flush", { setup: () => [...scripts(), ...libraries(10)], most: 1 }),
  // Valkey makes its next interpreter in the flush, and we when it is first needed.
  "script|load": {
    setup: () => ["SCRIPT FLUSH SYNC", ["EVAL", "return", 0]],
    steps: (n) => [["SCRIPT", "LOAD", `${SCRIPT} + ${n}`]],
  },
  "script|debug": lines("SCRIPT DEBUG NO"),

  auth: lines("AUTH default password"),
  "client|caching": { setup: () => ["CLIENT TRACKING ON OPTIN"], ...lines("CLIENT CACHING YES") },
  "client|tracking": lines("CLIENT TRACKING ON", "CLIENT TRACKING OFF"),
  "client|kill": lines("CLIENT KILL TYPE PUBSUB"),
  "client|pause": lines("CLIENT PAUSE 1000 WRITE", "CLIENT UNPAUSE"),
  "client|reply": lines("CLIENT REPLY ON"),
  replicaof: lines("REPLICAOF NO ONE"),
  slaveof: lines("SLAVEOF NO ONE"),
  replconf: lines("REPLCONF capa eof"),
  "config|set": { steps: (n) => [`CONFIG SET slowlog-max-len ${128 + (n % 2)}`] },
  "command|getkeys": lines("COMMAND GETKEYS MSET a 1 b 2"),
  "command|getkeysandflags": lines("COMMAND GETKEYSANDFLAGS MSET a 1 b 2"),
  "acl|dryrun": lines("ACL DRYRUN default SET key value"),
  ...each("acl|setuser acl|deluser", lines("ACL SETUSER ann on >secret ~key:* +@read -keys", "ACL DELUSER ann")),
  ...each("hotkeys|start hotkeys|stop hotkeys|reset", lines(...HOT_KEYS, "HOTKEYS RESET")),
  "hotkeys|get": { setup: () => HOT_KEYS },
  "slowlog|get": {
    setup: () => [
      "CONFIG SET slowlog-log-slower-than 0",
      ...range(128, (n) => `ECHO ${n}`),
      "CONFIG SET slowlog-log-slower-than 10000",
    ],
  },
  ...each("latency|graph latency|history latency|latest latency|doctor", {
    setup: () => [
      "LATENCY RESET",
      "CONFIG SET latency-monitor-threshold 1",
      ["EVAL", "for n = 1, 1e6 do end", 0],
      "CONFIG SET latency-monitor-threshold 0",
    ],
  }),
};

export const sceneFor = (row) => SCENES[row.name] ?? SCENES[row.group] ?? {};

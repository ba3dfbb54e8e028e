// The values that commands are timed on.

import { value } from "../workloads.js";

/**
 * A collection has `elements` and a string `bytes`. A string that is written has `written` bytes, a range or a count
 * covers `span` elements, and a repeated argument comes `repeats` times.
 */
export const SMALL = { name: "small", elements: 64, bytes: 16, written: 16, span: 8, repeats: 1 };
export const LARGE = { name: "large", elements: 10_000, bytes: 100_000, written: 100_000, span: 100, repeats: 10 };

export const FUTURE = 4_000_000_000;

export const range = (length, item) => Array.from({ length }, (_, n) => item(n));

const mix = (n) => Math.imul(Math.imul(n + 1, 0x9e3779b1) ^ (n >>> 3), 0x85ebca6b) >>> 0;

const texts = new Map();

/** Words drawn from a few hundred, so that it compresses about as prose does. */
export function text(bytes, from = 0) {
  const name = `${bytes} ${from}`;
  const word = (n) => mix(mix(from + n) % 500).toString(36);
  if (!texts.has(name))
    texts.set(
      name,
      range(bytes / 4, word)
        .join(" ")
        .slice(0, bytes),
    );
  return texts.get(name);
}

/** Places on a square grid, about 110 m apart. */
export function place(n, { elements }) {
  const side = Math.ceil(Math.sqrt(elements));
  return [(10 + (n % side) / 1000).toFixed(3), (1 + Math.floor(n / side) / 1000).toFixed(3)];
}

/** The elements arrive in a scattered order, as they would in use. */
const adding = (command, element) => (key, size, from) => [
  [command, key, ...range(size.elements, (n) => element(from + ((n * 7919) % size.elements), size)).flat()],
];

const hash = adding("HSET", (n) => [value(n), value(n + 1)]);
const string = (key, { bytes }, from) => [["SET", key, text(bytes, from)]];

/** The commands that make a key of each kind. Its elements are numbered from `from`. */
export const KINDS = {
  string,
  counter: (key) => [["SET", key, 1000]],
  "expiring string": (key, size, from) => [...string(key, size, from), ["EXPIREAT", key, FUTURE]],
  // LCS fills a table of one length times the other.
  "short string": (key, { bytes }, from) => string(key, { bytes: Math.max(16, bytes / 250) }, from),
  "one bit": (key, { bytes }) => [["SETBIT", key, bytes * 8 - 1, 1]],
  list: (key, { elements }, from) => [["RPUSH", key, ...range(elements, (n) => value(from + n))]],
  "list of numbers": adding("RPUSH", (n) => n),
  hash,
  "hash of numbers": adding("HSET", (n) => [value(n), n]),
  "expiring hash": (key, size, from) => [
    ...hash(key, size, from),
    ...range(size.elements, (n) => ["HEXPIREAT", key, FUTURE + (mix(n) % 1e6), "FIELDS", 1, value(from + n)]),
  ],
  set: adding("SADD", value),
  "set of numbers": adding("SADD", (n) => n),
  "sorted set": adding("ZADD", (n) => [n, value(n)]),
  "sorted set of fractions": adding("ZADD", (n) => [n + 0.37, value(n)]),
  "sorted set of equals": adding("ZADD", (n) => [0, value(n)]),
  places: adding("GEOADD", (n, size) => [...place(n, size), value(n)]),
  stream: (key, { elements }) => [
    ...range(elements, (n) => ["XADD", key, `${n + 1}-0`, "field", value(n)]),
    ["XGROUP", "CREATE", key, "group", 0],
    ["XREADGROUP", "GROUP", "group", "consumer", "COUNT", elements / 2, "STREAMS", key, ">"],
  ],
  hyperloglog: adding("PFADD", value),
  array: (key, { elements }, from) => [["ARINSERT", key, ...range(elements, (n) => value(from + n))]],
  "array of numbers": (key, { elements }) => [["ARINSERT", key, ...range(elements, (n) => n)]],
  filter: adding("BF.MADD", value),
};

const BY_GROUP = {
  bitmap: [["string"]],
  list: [["list"]],
  hash: [["hash", "hash of numbers", "expiring hash"]],
  set: [["set"], ["set of numbers"]],
  "sorted-set": [["sorted set"], ["sorted set of fractions"]],
  geo: [["places"]],
  stream: [["stream"]],
  hyperloglog: [["hyperloglog"]],
  array: [["array", "array of numbers"]],
  module: [["filter"]],
};

/** A form has one case for each of these lists, on the first kind in it that gives the command work to do. */
export function kindsFor(row, { label }) {
  if (/^Z.*LEX/.test(label)) return [["sorted set of equals"]];
  if (row.name === "lcs") return [["short string"]];
  if (row.name === "bitpos") return [["one bit"]];
  if (/^h(p?ttl|p?expiretime)/.test(row.name)) return [["expiring hash"]];
  if (row.name.startsWith("sort")) return [["list of numbers", "list"], ["set of numbers"]];
  if (row.group === "generic" && /\bN\b/.test(row.complexity)) {
    return ["string", "list", "hash", "set", "sorted set", "stream"].map((kind) => [kind]);
  }
  return BY_GROUP[row.group] ?? [["string", "counter", "expiring string"]];
}

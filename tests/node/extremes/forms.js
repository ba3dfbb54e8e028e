// The cases that the command table gives: every form of every row, with extremes in each numeric place.

import { KINDS, kindsFor } from "../../bench/commands/data.js";
import { library, SCRIPT, spell } from "../../bench/commands/words.js";
import { variants } from "./numbers.js";

const SIZE = { name: "small", elements: 16, bytes: 16, written: 4, span: 4, repeats: 1 };
const TYPES = ["string", "list", "hash", "set", "sorted set", "stream", "array"];

/** Each setting's default, and a value that gives a small key the encoding of a large one. */
const THRESHOLDS = {
  "array-sparse-kmin": [5, 0],
  "array-sparse-kmax": [10, 0],
  "hash-max-listpack-entries": [512, 0],
  "hll-sparse-max-bytes": [3000, 0],
  "list-max-listpack-size": [-2, 3],
  "set-max-intset-entries": [512, 0],
  "set-max-listpack-entries": [128, 0],
  "stream-node-max-entries": [100, 3],
  "zset-max-listpack-entries": [128, 0],
};

/** The commands that leave a server with only the keys `key` and `other`, or with none if there is no `kind`. */
export function setUp({ kind, isLarge }) {
  const settings = Object.entries(THRESHOLDS).flatMap(([name, values]) => [name, values[Number(isLarge)]]);
  const keys = kind ? [...KINDS[kind]("key", SIZE, 0), ...KINDS[kind]("other", SIZE, SIZE.elements / 2)] : [];
  const scripts = [
    ["SCRIPT", "LOAD", SCRIPT],
    ["FUNCTION", "LOAD", "REPLACE", library("library")],
  ];
  return ["FLUSHALL", ["CONFIG", "SET", ...settings], ...scripts, ...keys];
}

/** Each kind of key that a row works on, in each encoding, and then a missing key. */
export function subjectsOf(row) {
  if (row.keyFlags.length === 0) return [{ kind: "string", isLarge: false }];
  const isGeneric = /^(generic|server)$/.test(row.group) && !row.name.startsWith("sort");
  const kinds = isGeneric ? TYPES : new Set(row.forms.flatMap((form) => kindsFor(row, form).flat()));
  const sizes = (kind) => (isGeneric || /string|counter|bit|filter/.test(kind) ? [false] : [false, true]);
  return [...[...kinds].flatMap((kind) => sizes(kind).map((isLarge) => ({ kind, isLarge }))), { isLarge: false }];
}

const isNumeric = (word) => /^(u?-?[\d.]+|\d+-\d+)$/.test(word);
/** An element that is a number gets an encoding of its own. */
const isElement = (word) => /^v\d{15}$/.test(word);

/**
 * A row's commands. `given` has the words that are not to be made up, by their names in the syntax. With `isThorough`,
 * every place is varied in every form, and in pairs; without, a place is varied only in the first form that has it.
 */
export function* casesOf(row, { kind = "string" }, given, isThorough) {
  const known = new Set();
  for (const form of row.forms) {
    const { words } = spell({ row, form, size: SIZE, kind }, 0, given);
    // An ID from the clock could not be compared.
    if (row.name === "xadd" && words.includes("*") && !/IDMP/.test(form.label)) words[words.indexOf("*")] = "17-*";
    const places = [...words.keys()].filter((at) => !Object.values(given).includes(words[at]));
    const isNew = (at) => !known.has(`${words[at - 1]} ${words[at]}`);
    const numeric = places.filter((at) => isNumeric(words[at]));
    const elements = places.filter((at) => row.writes && isElement(words[at]) && form === row.forms[0]);
    const hasNew = numeric.some(isNew);
    yield* variants(words, isThorough ? numeric : numeric.filter(isNew), isThorough && hasNew);
    yield* variants(words, elements, false);
    for (const at of numeric) known.add(`${words[at - 1]} ${words[at]}`);
  }
}

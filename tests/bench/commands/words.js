// Spells a form as a command, choosing each argument by its name in the syntax, or else by its type.

import { createHash } from "node:crypto";
import { value } from "../workloads.js";
import { FUTURE, place, text } from "./data.js";

export const SCRIPT = "return redis.call('strlen', KEYS[1] or 'key')";
export const library = (name) =>
  `#!lua name=${name}\nredis.register_function{function_name = '${name}', flags = {'no-writes'},
    callback = function(keys) return redis.call('strlen', keys[1] or 'key') end}`;
const SHA = createHash("sha1").update(SCRIPT).digest("hex");

/** Words that only the server can give, by the argument's name: what to ask, and where the word is in the reply. */
export const ASKED = {
  "serialized-value": (row) => [row.group === "scripting" ? "FUNCTION DUMP" : "DUMP sample"],
  "ifdeq-digest": () => ["DIGEST sample"],
  data: () => ["BF.SCANDUMP sample 0", 1],
};

const DESTINATION = /^(destination|destkey|dst|newkey)$/;

/** Command number `n` of a case, while it is spelt. */
class Speller {
  /** Which repetition of an argument this is. */
  repetition = 0;
  sources = 0;
  /** How many elements the command may add or remove. */
  reach = 1;

  constructor(plan, n, asked) {
    Object.assign(this, plan, plan.size, { n, asked, label: plan.form.label });
  }

  /** A different one for each command and repetition. */
  get serial() {
    return this.n * this.repeats + this.repetition;
  }

  /** The number of an element among the first so many; or, in a case that needs one, of a new element. */
  pick(among = this.elements) {
    return this.fresh ? 2 * this.elements + this.serial : ((this.serial + 1) * 7919) % among;
  }

  member() {
    return this.kind === "set of numbers" ? this.pick() : value(this.pick());
  }

  named(word) {
    return this.fresh ? `${word}:${this.serial}` : word;
  }

  count() {
    this.reach = this.span;
    return this.span;
  }

  /** One end of a range of `span` elements in the first half. Neighbouring commands' ranges do not meet. */
  bound(isEnd) {
    const at = ((this.n * 37) % (this.elements / this.count() / 2)) * this.span + (isEnd ? this.span - 1 : 0);
    if (this.row.group === "stream") return `${at + 1}-0`;
    return /^Z.*LEX/.test(this.label) ? `[${value(at)}` : at;
  }

  /** How many entries have gone once this command has trimmed its share. */
  trimmed() {
    return (this.own ? 1 : this.n + 1) * this.count();
  }

  key({ name, after }) {
    const isDestination = DESTINATION.test(name) || after?.startsWith("STORE");
    const key = isDestination ? "destination" : ["key", "other"][this.sources++ % 2];
    return this.own ? `${key}:${this.n}` : key;
  }

  word(term) {
    if (term.type === "key") return this.key(term);
    if (term.name in this.asked) return this.asked[term.name];
    const { name, group } = this.row;
    const word = BY_NAME[`${name} ${term.name}`] ?? BY_NAME[`${group} ${term.name}`] ?? BY_NAME[term.name];
    return typeof word === "function" ? word(this) : (word ?? BY_TYPE[term.type]);
  }

  times(terms) {
    const isPerKey = terms.some(({ name, type }) => type === "key" || name === "weight");
    if (/^(XREAD|BITOP NOT)/.test(this.label)) return 1;
    return isPerKey ? 2 : this.repeats;
  }

  spell(terms) {
    return terms.flatMap((term, at) => {
      if (term.token) return term.token;
      if (/^num(keys|fields|ids)$/.test(term.name)) return this.countOf(terms[at + 1]);
      if (!term.repeated) return this.word(term);
      const words = [];
      for (this.repetition = 0; this.repetition < this.times(term.repeated); this.repetition++) {
        words.push(...this.spell(term.repeated));
      }
      [this.reach, this.repetition] = [Math.max(this.reach, this.repetition), 0];
      return words;
    });
  }

  countOf(next) {
    if (!next?.repeated) return 0;
    return this.row.group === "scripting" && next.repeated[0].type !== "key" ? 0 : this.times(next.repeated);
  }
}

const BY_TYPE = { string: "word", integer: 10, double: 1.5, pattern: "*", "unix-time": FUTURE };

const each = (names, word) => Object.fromEntries(names.split(", ").map((name) => [name, word]));
const isReversed = (it) => /\bREV\b/.test(it.label);
const spot = (it) => place(it.pick(), it);
const entry = (it) => `${it.pick(it.elements / 2) + 1}-0`;

/** The most particular wins: `command name`, then `group name`, then `name`. */
const BY_NAME = {
  ...each("member, field, element, item, pivot, member1, array string", (it) => it.member()),
  ...each("start, min", (it) => it.bound(isReversed(it))),
  ...each("stop, end, max", (it) => it.bound(!isReversed(it))),
  ...each("count, limit", (it) => it.count()),
  ...each("index, bitmap value", (it) => it.pick()),
  ...each("cursor, min-idle-time, ttl, ms, bf.scandump iterator", 0),
  ...each("db, destination-db, index2, bit, rank, num-matches, bf.loadchunk iterator, lrem count", 1),
  ...each("seconds, milliseconds, period, max_burst, upperbound", (it) => 100_000 + it.n),
  "ifeq-value": (it) => text(it.bytes),
  value: (it) => value(it.serial),
  "string value": (it) => text(it.written),
  "unix-time-seconds": (it) => FUTURE + 5e5 + it.n,
  "unix-time-milliseconds": (it) => (FUTURE + 5e5) * 1000 + it.n,
  "ifdne-digest": "0123456789abcdef",
  timeout: 0.001,
  ...each("xread milliseconds, xreadgroup milliseconds", 1),
  lowerbound: 0,
  index1: 0,
  pattern: "*1*",
  type: "string",
  offset: 2,
  len: (it) => it.elements,

  ...each("string start, bitmap start, string offset", 0),
  ...each("string end, bitmap end, ltrim stop", -1),
  "bitmap offset": (it) => it.pick(it.bytes) * 8,
  "setbit value": 1,
  encoding: "u8",
  "ltrim start": (it) => it.count(),
  score: (it) => ((it.serial * 4999) % it.elements) + (it.kind.endsWith("fractions") ? 0.61 : 0),
  "array pattern": (it) => (/GLOB/.test(it.label) ? "v0*[1-5]" : "^v0+[0-9]*[1-5]$"),
  "argrep start": "-",
  "argrep end": "+",
  size: (it) => it.elements,
  "arop value": (it) => value(it.bound(false)),

  longitude: (it) => (it.row.name === "geoadd" ? place(it.pick() + 1, it) : spot(it))[0],
  latitude: (it) => spot(it)[1],
  member2: value(1),
  ...each(
    "radius, width, height",
    (it) => (Math.sqrt(it.span) * 70) / { M: 1, KM: 1000, FT: 0.3, MI: 1600 }[it.label.match(/ (M|KM|FT|MI)\b/)[1]],
  ),

  id: entry,
  lastid: entry,
  "stream-id": entry,
  "max-deleted-id": "0-1",
  ...each("xadd id, last-id", (it) => `${it.elements + 1 + it.n}-0`),
  "xadd field": "field",
  "xread id": (it) => `${it.elements - it.span}-0`,
  "xreadgroup id": ">",
  group: (it) => (it.row.name === "xgroup|create" ? it.named("group") : "group"),
  consumer: (it) => it.named("consumer"),
  iid: (it) => it.serial,
  threshold: (it) => (/MINID/.test(it.label) ? it.trimmed() + 1 : it.elements - it.trimmed()),
  "entries-added": (it) => it.elements,
  ...each("idmp-duration, idmp-maxsize", (it) => 200 + it.n),

  ...each("error_rate, error", 0.01),
  capacity: (it) => it.elements,
  expansion: 2,
  quantity: 1,

  ...each("channel, shardchannel, pubsub pattern", (it) => `channel:${it.pick()}`),
  ...each("pubsub|channels pattern, pubsub|shardchannels pattern", "*1*"),
  // Valkey garbles a message of 20 kB that a client publishes to itself.
  message: (it) => text(Math.min(it.written, 4_000)),
  script: SCRIPT,
  sha1: SHA,
  function: "library",
  "function-code": (it) => library(`library${it.n}`),
  "library-name": (it) => `library${it.n}`,
  "library-name-pattern": "*",
  "pfdebug subcommand": "GETREG",
  "select index": 0,
  protover: 2,
  username: "default",
  "client-id": 1e6,
  ...each("command, command-name", "get"),
  category: "read",
  parameter: "maxmemory*",
  section: "all",
  bits: 256,
  event: "command",
  "lolwut version": 5,
  ...each("numreplicas, numlocal, wait timeout, waitaof timeout", 0),
};

/** The words of a case's command number `n`, and how many elements it may add or remove. */
export function spell(plan, n, asked) {
  const speller = new Speller(plan, n, asked);
  return { words: speller.spell(plan.form.terms), reach: speller.reach };
}

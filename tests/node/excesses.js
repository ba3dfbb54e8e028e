// Commands that ask for too much, at the default limits. The tests check how each ends, and the benchmark times it.

const DATA_LIMIT = /^OOM .* data limit of 536870912 bytes/;
const REPLY_LIMIT = /^ERR reply is larger than the reply limit of 268435456 bytes/;
const PATTERN_LIMIT = /^ERR pattern is longer than the pattern limit of 16384 bytes/;

/** A script that makes a call in which `long` is a million letters. */
const withLong = (call) => ["EVAL", `local long = ('a'):rep(1e6) return redis.call(${call})`, 0];
const LONG_KEY = withLong("'set', long, 1");
const STARS = `${"a*".repeat(500)}b`;
/** Every start in a long key gets to its last letter. */
const LATE_MISS = `*${"a?".repeat(8000)}b`;
const TOO_LONG = `*${"a".repeat(20_000)}b`;

const MANY_MEMBERS = ["EVAL", "for n = 1, 1e5 do redis.call('sadd', 'k', 'member:' .. n) end", 0];

/** `[title, set-up, command, outcome]`. The outcome is an error's text, or else the reply. */
export const EXCESSES = [
  ["`SETBIT k 4294967295 1`", [], "SETBIT k 4294967295 1", DATA_LIMIT],
  ["SETRANGE to 512 MiB", [], "SETRANGE k 536870911 x", DATA_LIMIT],
  ["SETRANGE past 512 MiB", [], "SETRANGE k 536870912 x", /\(proto-max-bulk-len\)/],
  ["SRANDMEMBER of -2^62", ["SADD k a b"], `SRANDMEMBER k ${-(2n ** 62n)}`, REPLY_LIMIT],
  ["SRANDMEMBER of -40 million, which only just cannot fit", [MANY_MEMBERS], "SRANDMEMBER k -40000000", REPLY_LIMIT],
  ["HRANDFIELD of -20 million", ["HSET k a 1"], "HRANDFIELD k -20000000 WITHVALUES", REPLY_LIMIT],
  ["ZRANDMEMBER of -20 million", ["ZADD k 1.5 a"], "ZRANDMEMBER k -20000000 WITHSCORES", REPLY_LIMIT],
  ["LCS of two 1 MB strings", ["SETRANGE a 999999 a", "SETRANGE b 999999 b"], "LCS a b", /exceeds proto-max-bulk-len/],
  ["KEYS with 500 stars, on a 1 MB key", [LONG_KEY], ["KEYS", STARS], []],
  ["KEYS with 16 kB after a star, on a 1 MB key", [LONG_KEY], ["KEYS", LATE_MISS], []],
  ["SCAN, the same", [LONG_KEY], ["SCAN", 0, "MATCH", LATE_MISS], ["0", []]],
  [
    "An ACL's pattern, the same",
    [["ACL", "SETUSER", "default", "resetkeys", `~${LATE_MISS}`, "~?"]],
    withLong("'get', long"),
    /^ERR ACL failure in script: No permissions to access a key/,
  ],
  ["KEYS with a pattern of 20 kB", [], ["KEYS", TOO_LONG], PATTERN_LIMIT],
  ["ACL SETUSER, the same", [], ["ACL", "SETUSER", "ann", `~${TOO_LONG}`], PATTERN_LIMIT],
  ["`BF.RESERVE k 0.0001 1000000000`", [], "BF.RESERVE k 0.0001 1000000000", DATA_LIMIT],
  ["`BF.RESERVE k 0.01 1000000000000`", [], "BF.RESERVE k 0.01 1000000000000", /in the range \[1, 1073741824\]/],
  ["A script that asks for a gigabyte", [], ["EVAL", "return ('x'):rep(2^30)", 0], /memory limit of 268435456 bytes/],
  ["A script that recurses", [], ["EVAL", "local function f() return 1 + f() end f()", 0], /stack overflow/],
].map(([title, setUp, command, outcome]) => {
  const words = (line) => (Array.isArray(line) ? line : line.split(" "));
  return { title, setUp: setUp.map(words), command: words(command), outcome };
});

export const GLOBS = { LATE_MISS, TOO_LONG };

/** An RDB record of a string of `copies` × 264 zeros and one more, compressed as far as LZF goes. */
function zeros(key, copies) {
  const length = (number) => Buffer.from([0x80, ...[24, 16, 8, 0].map((shift) => number >>> shift)]);
  const packed = Buffer.concat([Buffer.of(0, 0), Buffer.alloc(3 * copies, Buffer.of(0xe0, 0xff, 0))]);
  const head = [Buffer.of(0, key.length), Buffer.from(key), Buffer.of(0xc3)];
  return Buffer.concat([...head, length(packed.length), length(1 + 264 * copies), packed]);
}

/** The records of an RDB of 24 MB that unpacks to 2.1 GB, in `count` strings. */
export const bomb = (count) => Array.from({ length: count }, (_, n) => zeros(`key:${n}`, 8e6 / count));

/** A command as it is typed at a console. */
export const typed = (words) => words.map((word) => JSON.stringify(String(word))).join(" ");

// The numbers at which a narrower type would wrap, and the commands that have them in each place.

const around = (power) => [-1n, 0n, 1n].flatMap((step) => [2n ** power + step, -(2n ** power) - step]);

export const EXTREMES = [
  ...[0, 1, -1, 256, 65536, 2 ** 30, 2 ** 32 + 2, 2n ** 53n + 1n, 2n ** 62n, -(2n ** 62n)],
  ...[31n, 32n, 63n].flatMap(around),
  ...[2n ** 64n - 2n, 2n ** 64n - 1n, 2n ** 64n, "1e308", "1e-320", "inf", "-inf", "nan"],
].map(String);

/** Fewer, for two places at once. */
const CORNERS = [-1, 2 ** 31 - 1, 2 ** 32, -(2 ** 32), 2n ** 63n - 1n, -(2n ** 63n)].map(String);

/** `words` with each extreme in each of `places`, and with `inPairs` each two corners in each two of them. */
export function* variants(words, places, inPairs) {
  for (const [index, at] of places.entries()) {
    for (const number of EXTREMES) {
      for (const word of spellings(words[at], number)) yield words.with(at, word);
    }
    for (const other of inPairs ? places.slice(0, index) : []) {
      for (const first of CORNERS) for (const second of CORNERS) yield words.with(other, first).with(at, second);
    }
  }
}

/** A stream ID has two numbers, and a bit field's type has one after its letter. */
function spellings(usual, number) {
  if (/^\d+-\d+$/.test(usual)) return [`${number}-${number}`, `1-${number}`];
  return [`${/^[u#](?=\d+$)/.exec(usual) ?? ""}${number}`];
}

/** The variants of a line whose places are marked `_`, each of which is otherwise 1. */
export function variantsOf(line, split = (text) => text.split(" ")) {
  const words = split(line);
  const places = [...words.keys()].filter((at) => words[at] === "_");
  return [
    ...variants(
      words.map((word) => (word === "_" ? "1" : word)),
      places,
      true,
    ),
  ];
}

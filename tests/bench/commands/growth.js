// Each command on ten times the data, against the complexity in its row.

import { table } from "../tables.js";
import { casesOf } from "./cases.js";
import { micros } from "./report.js";
import { measureOut, Runner, takeTurns } from "./timing.js";

const BASE = { name: "base", elements: 5_000, bytes: 50_000, written: 16, span: 50, repeats: 5 };
const TENFOLD = { ...BASE, name: "tenfold", elements: 50_000, bytes: 500_000 };
/** For a logarithm, and for data that no longer fits in a cache. One more power of ten is well beyond it. */
const LEEWAY = 3;
/** These options compare the digest of the value that is there, as DIGEST would. */
const HASHES_VALUE = / IFD(EQ|NE) /;

/** The power of the data's size in a complexity. An N that counts what the arguments ask for is not that size. */
export function power(complexity) {
  const sizes = complexity.replaceAll(/log [NM]/g, "");
  if (/N\*M/.test(sizes)) return 2;
  const isAskedFor = /O\(N\) for .*(returned|removed|trimmed|written|range's|the count|looked at|whole pass)/;
  return /O\([^)]*\b[NS]\b/.test(sizes) && !isAskedFor.test(sizes) ? 1 : 0;
}

async function grow(server, subject) {
  const subjects = [subject, subject.resized(TENFOLD)];
  const shapes = [await measureOut(server, subjects[0]), await measureOut(server, subjects[1])];
  const shape = { count: Math.min(shapes[0].count, shapes[1].count), batch: shapes[1].batch };
  const runners = subjects.map((subject) => new Runner(server, subject, shape));
  // Whatever the row says, bytes take time to send.
  const expected = HASHES_VALUE.test(subject.label) ? 1 : power(subject.row.complexity);
  const allowed = LEEWAY * Math.max(10 ** expected, shapes[1].bytes / shapes[0].bytes);
  const factor = () => runners[1].seconds / runners[0].seconds;
  for (let tries = 0; tries < 4 && !(factor() <= allowed); tries++) {
    for (const runner of runners) await takeTurns([runner], 3);
  }
  return { subject, times: runners.map(({ seconds }) => seconds), factor: factor(), allowed };
}

export async function growth({ glasskey }, rows, isFiltered) {
  const results = [];
  for (const row of rows) {
    for (const subject of await casesOf(glasskey, row, BASE)) {
      if (subject.isSized) results.push(await grow(glasskey, subject));
    }
  }
  results.sort((a, b) => b.factor / b.allowed - a.factor / a.allowed);
  const offenders = results.filter(({ factor, allowed }) => factor > allowed).length;
  const commands = new Set(results.map(({ subject }) => subject.row)).size;
  table(
    `On ten times the data, ${offenders} of ${results.length} cases of ${commands} commands grow too fast. The worst:`,
    ["Case", "Complexity", "Before, µs", "After, µs", "Factor", "Allowed"],
    results
      .slice(0, isFiltered ? Infinity : Math.max(offenders, 10))
      .map(({ subject, times, factor, allowed }) => [
        subject.label,
        subject.row.complexity,
        ...times.map(micros),
        factor.toFixed(1),
        allowed.toFixed(0),
      ]),
  );
}

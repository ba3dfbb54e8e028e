// The figures, as Markdown.

import { table } from "../tables.js";

export const micros = (seconds) => (seconds * 1e6).toFixed(seconds < 1e-5 ? 2 : seconds < 1e-4 ? 1 : 0);

export const ratio = ({ ours, theirs }) => theirs / ours;

export const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);

export function ratioTable(title, peer, results) {
  const cells = (it) => [it.label, micros(it.ours), micros(it.theirs), ratio(it).toFixed(2)];
  if (results.length) table(title, ["Case", "Glasskey, µs", `${peer}, µs`, "Ratio"], results.map(cells));
}

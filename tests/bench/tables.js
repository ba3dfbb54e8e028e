// Prints figures as Markdown tables.

export const tableRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function tableHead(title, head) {
  console.log(`\n### ${title}\n`);
  tableRow(head);
  tableRow(head.map(() => "---"));
}

export function table(title, head, rows) {
  tableHead(title, head);
  rows.forEach(tableRow);
}

const rate = (n) =>
  n >= 1e6 ? `${(n / 1e6).toFixed(2)}M` : n >= 1e3 ? `${(n / 1e3).toFixed(n < 1e4 ? 1 : 0)}k` : n.toFixed(0);

/** Rates by workload and server, with Glasskey's as a multiple of each peer's. */
export function rateTable(title, peers, rates) {
  const entries = Object.entries(rates);
  const ratios = Object.keys(peers).map((peer) => entries.map(([, row]) => row.glasskey / row[peer]));
  const mean = (numbers) => Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);
  const rows = entries.map(([name, row], index) => [
    name,
    rate(row.glasskey),
    ...Object.keys(peers).flatMap((peer, column) => [rate(row[peer]), ratios[column][index].toFixed(2)]),
  ]);
  const head = ["Workload", "Glasskey", ...Object.values(peers).flatMap((name) => [name, "Ratio"])];
  table(title, head, [...rows, ["Geometric mean", "", ...ratios.flatMap((column) => ["", mean(column).toFixed(2)])]]);
}

/** Rows of a task, its time, what it is compared with, and that one's time. */
export function comparisonTable(title, rows) {
  const time = (millis) => millis.toFixed(millis < 10 ? 2 : 0);
  table(
    title,
    ["Task", "Time", "Compared with", "Time", "Ratio"],
    rows.map(([task, ours, peer, theirs]) => [task, time(ours), peer, time(theirs), (ours / theirs).toFixed(2)]),
  );
}

export function pageTables({ times, tasks }) {
  const rows = Object.entries(times).map(([name, all]) => {
    const at = (share) => all.sort((a, b) => a - b)[Math.ceil(all.length * share) - 1].toFixed(0);
    return [name, all.length, at(0.5), at(0.95)];
  });
  table("Milliseconds until it is painted", ["Task", "Runs", "Median", "95th percentile"], rows);
  const long = Object.entries(tasks).map(([name, all]) => [name, all.length, all.length ? Math.max(...all) : ""]);
  table("Tasks over 50 ms on the page's thread", ["During", "Tasks", "Longest, ms"], long);
}

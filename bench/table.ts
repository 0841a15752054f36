/** Formats and prints the benchmark's results. */

/** Prints rows under their keys, as a Markdown table that the docs can take as it is. */
export function printTable(rows: readonly Readonly<Record<string, string | number>>[]): void {
  const titles = Object.keys(rows[0]);
  const cells = rows.map((row) => titles.map((title) => row[title].toLocaleString("en")));
  const widths = titles.map((title, column) =>
    Math.max(title.length, ...cells.map((row) => row[column].length)),
  );
  for (const row of [titles, widths.map((width) => "-".repeat(width)), ...cells]) {
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e6 ? 2 : 1)} MB`;
}

/** Prints each failure, and makes the command fail if there is one. */
export function conclude(failures: readonly string[]): void {
  for (const failure of failures) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
}

/** Returns the cells that describe a list of times. */
export function spreadOf(ms: readonly number[]): Record<string, string> {
  const sorted = ms.toSorted((a, b) => a - b);
  const at = (share: number): string =>
    `${Math.round(sorted[Math.ceil(share * sorted.length) - 1]).toLocaleString("en")} ms`;
  return { Median: at(0.5), "95th percentile": at(0.95), Slowest: at(1) };
}

/** Words lengths of time. */

const UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
] as const;

/** Rounds down to the largest unit, which suits an age. */
export function duration(seconds: number): string {
  const [size, unit] = UNITS.find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size).toLocaleString("en")} ${unit}`;
}

/** Words a set interval without rounding, as in "1 h 30 min". */
export function exactDuration(seconds: number): string {
  const [size] = UNITS.find(([least]) => seconds >= least) ?? [1];
  const rest = seconds % size;
  return rest > 0 ? `${duration(seconds)} ${exactDuration(rest)}` : duration(seconds);
}

/** Tells whether a version is in a range. Each test is true unless the version is certainly outside. */
import { semver } from "../extraction/parsers.cjs";

const RELEASE = /^\d+(\.\d+)*$/;
const CARET = /^\^([1-9]\d*\.)(\d+\.\d+)$/;

/** A tag, a path or a URL says nothing of the version, and so is met by any. */
export function meetsNpmRange(version: string, spec: string): boolean {
  const range = spec.replace(/^npm:@?[^@]+@?/, "");
  if (range === version || range === "*" || range === "") return true;
  // Most of a lock's thousands of ranges are this simple, and the library takes far longer over them.
  const [, major, rest] = CARET.exec(range) ?? [];
  if (major && RELEASE.test(version))
    return version.startsWith(major) && compareReleases(version, major + rest) >= 0;
  const { valid, validRange, satisfies } = semver();
  return satisfies(version, range, true) || !valid(version, true) || !validRange(range, true);
}

/** Cargo separates a range's parts with commas, and takes a bare version for a caret. */
export function meetsCargoRequirement(version: string, requirement: string): boolean {
  const parts = requirement.split(",").map((part) => part.trim().replace(/^\d[^*]*$/, "^$&"));
  return meetsNpmRange(version, parts.join(" "));
}

/** Judges Python's version specifiers. Anything with a pre-release, an epoch or a local part passes. */
export function meetsPythonSpecifier(version: string, specifier: string): boolean {
  return specifier.split(",").every((clause) => {
    const [, operator, bound, star] = /^\s*([<>=!~]=|[<>])\s*([\d.]*\d)(\.\*)?\s*$/.exec(clause) ?? [];
    if (!operator || !RELEASE.test(version) || !RELEASE.test(bound)) return true;
    const length = bound.split(".").length;
    const order = compareReleases(version, bound, star ? length : undefined);
    if (operator === "~=") return order >= 0 && compareReleases(version, bound, length - 1) === 0;
    if (operator === "!=") return order !== 0;
    return operator.includes(order < 0 ? "<" : order > 0 ? ">" : "=");
  });
}

/** Compares dotted numbers, or only their first `length` parts. */
function compareReleases(a: string, b: string, length?: number): number {
  const [first, second] = [a.split("."), b.split(".")];
  for (let index = 0; index < (length ?? Math.max(first.length, second.length)); index++) {
    const difference = Number(first[index] ?? 0) - Number(second[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

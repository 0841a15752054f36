/** Renders the report as a short text for a terminal. */
import { conflictingWithBase, headline, howLanded, isConflict } from "../src/analysis/report/phrases.ts";
import type { Finding, Report, ReportBranch } from "../src/analysis/report/schema.ts";
import { bold, type Line, type Row, state, table } from "./output.ts";

const ROWS_MAX = 40;
const PATHS_MAX = 3;

export function renderReport(report: Report): Line[] {
  const { repository, base, branches, pairs, order, omitted } = report;
  const conflicts = [
    ...conflictingWithBase(report).flatMap(({ name, baseConflicts, findings }) =>
      conflictRows(name, base.name, baseConflicts, findings),
    ),
    ...pairs
      .filter(isConflict)
      .flatMap(({ left, right, paths, findings }) => conflictRows(left, right, paths, findings)),
  ];
  const landing = order.land.length > ROWS_MAX ? [...order.land.slice(0, ROWS_MAX), "…"] : order.land;
  return [
    `${repository} at ${base.name} ${base.sha.slice(0, 7)}, ${headline(report)}`,
    ...section("Conflicts", conflicts),
    ...section(
      "Branches",
      branches
        .filter(({ landed }) => !landed)
        .map((branch) => [branch.name, state(branch.recommendation), noteOn(report, branch)]),
    ),
    ...section(
      "Landed",
      branches
        .filter(({ landed }) => landed)
        .map((branch) => [branch.name, branch.recommendation, howLanded(branch)]),
    ),
    ...section("Landing order, rehearsed", landing.length > 0 ? [[landing.join(", ")]] : []),
    ...section(
      "Omitted",
      omitted.map(({ name, why }) => [name, why]),
    ),
  ];
}

export function conflictRows(
  a: string,
  b: string,
  paths: readonly string[],
  findings: readonly Finding[],
): Row[] {
  const sides = `${a} × ${b}`;
  const more = paths.length > PATHS_MAX ? ` and ${paths.length - PATHS_MAX} more` : "";
  if (paths.length > 0) return [[sides, paths.slice(0, PATHS_MAX).join(", ") + more]];
  return findings.flatMap(({ kind, message, locations }) => [
    [
      sides,
      `${locations.map(({ path, line }) => `${path}:${line}`).join(", ")} (${kind}; git merges it cleanly)`,
    ],
    [`  ${message}`],
  ]);
}

function noteOn(
  { base, pairs }: Report,
  { name, recommendation, baseConflicts, findings, behindBy, unknown }: ReportBranch,
): string {
  const own = pairs.filter(({ left, right }) => left === name || right === name);
  const others = (chosen: Report["pairs"]): string[] =>
    chosen.map(({ left, right }) => (left === name ? right : left));
  const few = (names: readonly string[]): string =>
    names.slice(0, PATHS_MAX).join(", ") +
    (names.length > PATHS_MAX ? ` and ${names.length - PATHS_MAX} more` : "");
  switch (recommendation) {
    case "conflict":
      return `with ${few([...(baseConflicts.length + findings.length > 0 ? [base.name] : []), ...others(own.filter(isConflict))])}`;
    case "duplicate":
      return `of ${few(others(own.filter(({ classification }) => classification === "duplicate")))}`;
    case "merge_after":
      return few(others(own.filter(({ after }) => after === name)));
    case "rebase_required":
      return `${behindBy} behind ${base.name}`;
    default:
      return unknown.length > 0 ? `${unknown[0].path}: ${unknown[0].why}` : "";
  }
}

export function section(title: string, all: readonly Row[]): Line[] {
  if (all.length === 0) return [];
  const rest = all.length > ROWS_MAX ? [`  … and ${all.length - ROWS_MAX} more, in the full report`] : [];
  return ["", bold(title), ...table(all.slice(0, ROWS_MAX), "  "), ...rest];
}

/** Renders the report as a short text for a terminal. */

import type { Finding, Report, ReportBranch } from "../../src/analysis/report/schema.ts";
import { conflictingWithBase, headline, howLanded, isConflict } from "../../src/analysis/report/wording.ts";
import { bold, type OutputLine, state, type TableRow, table } from "./output.ts";

const ROWS_MAX = 40;
const NAMES_MAX = 3;

export function renderReport(report: Report): OutputLine[] {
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
): TableRow[] {
  const sides = `${a} × ${b}`;
  if (paths.length > 0) return [[sides, shortList(paths)]];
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
  switch (recommendation) {
    case "conflict":
      return `with ${shortList([...(baseConflicts.length + findings.length > 0 ? [base.name] : []), ...others(own.filter(isConflict))])}`;
    case "duplicate":
      return `of ${shortList(others(own.filter(({ classification }) => classification === "duplicate")))}`;
    case "merge_after":
      return shortList(others(own.filter(({ after }) => after === name)));
    case "rebase_required":
      return `${behindBy} behind ${base.name}`;
    default:
      return unknown.length > 0 ? `${unknown[0].path}: ${unknown[0].why}` : "";
  }
}

function shortList(names: readonly string[]): string {
  const more = names.length > NAMES_MAX ? ` and ${names.length - NAMES_MAX} more` : "";
  return names.slice(0, NAMES_MAX).join(", ") + more;
}

export function section(title: string, all: readonly TableRow[]): OutputLine[] {
  if (all.length === 0) return [];
  const rest = all.length > ROWS_MAX ? [`  … and ${all.length - ROWS_MAX} more, in the full report`] : [];
  return ["", bold(title), ...table(all.slice(0, ROWS_MAX), "  "), ...rest];
}

/** Renders the report as Markdown. Names and paths come from the repository, so they are always escaped. */

import { groupByStep, headline, type StepGroup, titleOf } from "../../analysis/next/groups.ts";
import type { Choice, Finding, Report, ReportBranch } from "../../analysis/report/schema.ts";
import {
  conflictingWithBase,
  isConflict,
  placesOf,
  subjectOfUnknown,
} from "../../analysis/report/wording.ts";
import { codeSpan, printable } from "../../util/wording.ts";

export function reportMarkdown(report: Report): string {
  const { repository, base, branches, pairs, order, choices, hotFiles, omitted } = report;
  const conflicts = [
    ...conflictingWithBase(report).map(({ name, baseConflicts, findings }) =>
      conflictItem(name, base.name, baseConflicts, findings),
    ),
    ...pairs
      .filter(isConflict)
      .map(({ left, right, paths, findings }) => conflictItem(left, right, paths, findings)),
  ];
  const relations = pairs.flatMap(({ left, right, classification, after }) => {
    if (classification === "duplicate") return `- ${code(left)} and ${code(right)} make the same change.`;
    return after ? `- ${code(after)} lands after ${code(after === left ? right : left)}.` : [];
  });
  const rows = branches.map(({ name, recommendation, aheadBy, behindBy }) => [
    tableCell(name),
    recommendation,
    aheadBy,
    behindBy,
  ]);
  const landing = order.land.map((name, index) => `${index + 1}. ${code(name)}`);
  const parts = [
    `# Branches of ${escapeText(repository)}`,
    `${headline(report)}. The base is ${code(base.name)} at ${code(base.sha)}.`,
    ...section(
      "Broken in the base",
      base.findings.map(
        (finding) =>
          `- ${escapeText(finding.message)} See ${placesOf(finding).map(code).join(" and ")}. ${escapeText(finding.fix.text)}`,
      ),
    ),
    ...section(
      "Not preferred",
      order.passedOver.map(({ name, why }) => `- ${code(name)}: ${escapeText(why)}`),
    ),
    ...groupByStep(report).flatMap(stepSection),
    ...section("Choices", choices.map(choiceItem)),
    ...section("Conflicts", conflicts),
    ...section(
      "Landing order",
      landing.length > 0
        ? [...landing, "", `Merged in this order, they give the tree ${code(order.treeSha)}.`]
        : [],
    ),
    ...section("Duplicates and stacks", relations),
    ...section(
      "Not known",
      branches.flatMap(({ name, unknown }) =>
        unknown.map(
          ({ path, why }) => `- ${code(name)}, ${code(subjectOfUnknown(path))}: ${escapeText(why)}.`,
        ),
      ),
    ),
    ...section(
      "Hot files",
      table(
        ["File", "Branches"],
        hotFiles.map((file) => [tableCell(file.path), file.branches]),
      ),
    ),
    ...section("All branches", table(["Branch", "Recommendation", "Ahead", "Behind"], rows)),
    ...section(
      "Omitted",
      omitted.map(({ name, why }) => `- ${code(name)}: ${escapeText(why)}`),
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}

function stepSection({ title, branches }: StepGroup): string[] {
  return section(title, branches.map(branchItem));
}

function branchItem(branch: ReportBranch): string {
  const { title, author } = titleOf(branch);
  const { text, command } = branch.next;
  const advice = command ? escapeText(text.replace(command, "")) + code(command) : escapeText(text);
  return `- ${code(branch.name)}, “${escapeText(title)}” by ${escapeText(author)}: ${advice}`;
}

function choiceItem({ branches, paths, suggestion: { prefer, why } }: Choice, index: number): string {
  const list = (names: readonly string[]): string => names.map(code).join(", ");
  const where = paths.length > 0 ? `, mostly over ${list(paths)}` : "";
  return `${index + 1}. ${list(branches)}${where}. Suggested: ${list(prefer) || "none"}. ${escapeText(why)}`;
}

function conflictItem(a: string, b: string, paths: readonly string[], findings: readonly Finding[]): string {
  const details = findings.map(({ message, locations, fix }) => {
    const places = locations.map(({ branch, path, line }) => `${code(`${path}:${line}`)} on ${code(branch)}`);
    return `\n  - ${escapeText(message)} See ${places.join(" and ")}. ${escapeText(fix.text)}`;
  });
  const where = paths.length > 0 ? ` in ${paths.map(code).join(", ")}` : ", though git merges them cleanly:";
  return `- ${code(a)} and ${code(b)}${where}${details.join("")}`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`## ${title}`, lines.join("\n")] : [];
}

function table(titles: readonly string[], rows: readonly (readonly (string | number)[])[]): string[] {
  return rows.length > 0
    ? [titles, titles.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`)
    : [];
}

/** Markdown splits a table row at its bars before it reads code spans, so a bar must be escaped as text. */
function tableCell(value: string): string {
  return /[|\\]/.test(value) ? escapeText(value) : code(value);
}

function escapeText(value: string): string {
  return printable(value)
    .replace(/[\\`*[\]<>|~&$!#@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/^(\d*)([-+.)])/, "$1\\$2");
}

function code(value: string): string {
  return codeSpan(printable(value));
}

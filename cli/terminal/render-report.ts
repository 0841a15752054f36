/** Renders the report for a terminal, grouped by step and folded to fit one screen. */

import { suggestedNames } from "../../src/analysis/next/advise.ts";
import { groupByStep, headline, type StepGroup, titleOf } from "../../src/analysis/next/groups.ts";
import { CHECKS_UNREADABLE } from "../../src/analysis/next/next-step.ts";
import type { Choice, Finding, Report, ReportBranch } from "../../src/analysis/report/schema.ts";
import { conflictingWithBase, isConflict, placesOf } from "../../src/analysis/report/wording.ts";
import { groupBy } from "../../src/util/collections.ts";
import { count, firstFew, shortened } from "../../src/util/wording.ts";
import { bold, type OutputLine, type TableRow, table } from "./output.ts";

const SCREEN_LINES = 40;
const NAMES_MAX = 3;
const WIDTHS = { title: 40, author: 14, cause: 56 };

/** Nobody has to act on these, so they are the first to be folded. */
const QUIET_STEPS: readonly StepGroup["step"][] = ["wait", "duplicate", "landed"];

interface Section {
  readonly title: string;
  readonly rows: readonly TableRow[];
}

/** With `all`, nothing is folded or cut. */
export function renderReport(report: Report, all = false): OutputLine[] {
  const groups = groupByStep(report);
  const render = (sections: readonly Section[], most: number, folded: boolean): OutputLine[] => [
    `${report.repository} at ${report.base.name} ${report.base.sha.slice(0, 7)}, ${headline(report)}`,
    ...[...warnings(report), ...sections].flatMap(({ title, rows }) => section(title, rows, most)),
    ...hints(report, folded),
  ];
  const listed = groups.filter(({ step }) => all || step !== "landed");
  const whole = render(
    [...listed.map((group) => stepSection(report, group, all)), ...details(report)],
    Infinity,
    listed.length < groups.length,
  );
  if (all || whole.length <= SCREEN_LINES) return whole;

  const sections = groups
    .filter(({ step }) => !QUIET_STEPS.includes(step))
    .map((group) => (group.step === "choose" ? choiceSummaries(report) : stepSection(report, group, false)));
  sections.unshift(forgeFailures(report));
  let most = SCREEN_LINES;
  while (most > 1 && render(sections, most, true).length > SCREEN_LINES) most--;
  return render(sections, most, true);
}

function warnings({ base, order }: Report): Section[] {
  return [
    {
      title: `Broken in ${base.name}`,
      rows: base.findings.flatMap((finding) => [
        [placesOf(finding).join(", "), finding.message],
        ["", finding.fix.text],
      ]),
    },
    { title: "Not preferred", rows: order.passedOver.map(({ name, why }) => [name, why]) },
  ];
}

/** The branches that wait are folded, but a forge that cannot be read needs a person. */
function forgeFailures({ branches }: Report): Section {
  const waiting = branches.filter(({ next }) => next.step === "wait" && next.cause === CHECKS_UNREADABLE);
  return {
    title: "Wait",
    rows: [...groupBy(waiting, ({ next }) => next.text)].map(([text, { length }]) => [
      count(length, "branch", "branches"),
      text,
    ]),
  };
}

function stepSection({ base, choices }: Report, { step, title, branches }: StepGroup, all: boolean): Section {
  const cut = (text: string, most: number): string => (all ? text : shortened(text, most));
  const row = (branch: ReportBranch, note = branch.next.cause): TableRow => {
    const { title, author } = titleOf(branch);
    return [branch.name, cut(title, WIDTHS.title), cut(author, WIDTHS.author), cut(note, WIDTHS.cause)];
  };
  if (step === "choose") {
    const rows = choices.flatMap(({ branches: names, suggestion }, index) =>
      branches
        .filter(({ name }) => names.includes(name))
        .sort(
          (a, b) => Number(suggestion.prefer.includes(b.name)) - Number(suggestion.prefer.includes(a.name)),
        )
        .map((branch, place) => [
          place === 0 ? `${index + 1}.` : "",
          ...row(branch, suggestion.prefer.includes(branch.name) ? "suggested" : branch.next.cause),
        ]),
    );
    return { title, rows };
  }
  const advice = step === "land" ? ", in this order" : step === "update" ? `, by merging ${base.name}` : "";
  // The title already says that these conflict with the base, so their rows only say where.
  const where = ({ baseConflicts }: ReportBranch): string | undefined =>
    step === "update" && baseConflicts.length > 0 ? `in ${firstFew(baseConflicts, 1)}` : undefined;
  return { title: title + advice, rows: branches.map((branch) => row(branch, where(branch))) };
}

function choiceSummaries({ choices }: Report): Section {
  const row = ({ branches, paths, suggestion }: Choice, index: number): TableRow => [
    `${index + 1}.`,
    firstFew(branches, NAMES_MAX),
    `${suggestion.prefer.length} of ${branches.length} can land`,
    shortened(firstFew(paths, 2), WIDTHS.cause),
  ];
  return { title: "Choose", rows: choices.map(row) };
}

function details(report: Report): Section[] {
  const { base, branches, pairs, order, omitted } = report;
  const conflicts = [
    ...conflictingWithBase(report).flatMap(({ name, baseConflicts, findings }) =>
      conflictRows(name, base.name, baseConflicts, findings),
    ),
    ...pairs
      .filter(isConflict)
      .flatMap(({ left, right, paths, findings }) => conflictRows(left, right, paths, findings)),
  ];
  // Git may allow more than is advised, and then the order says more than the section on what can land.
  const advised = branches.filter(({ next }) => next.step === "land").length;
  return [
    { title: "Conflicts", rows: conflicts },
    { title: "Landing order, rehearsed", rows: order.land.length > advised ? [[order.land.join(", ")]] : [] },
    { title: "Omitted", rows: omitted.map(({ name, why }) => [name, why]) },
  ];
}

function hints(report: Report, folded: boolean): OutputLine[] {
  const suggested = suggestedNames(report).length;
  const lines = [
    suggested > 0 &&
      `--suggest adds ${count(suggested, "suggested branch", "suggested branches")} to the order, and --prefer <a,b> those that you choose.`,
    folded && "--all shows everything, and branchyard check <branch> says what one branch must do.",
  ].filter((line) => line !== false);
  return lines.length > 0 ? ["", ...lines] : [];
}

export function conflictRows(
  a: string,
  b: string,
  paths: readonly string[],
  findings: readonly Finding[],
): TableRow[] {
  const sides = `${a} × ${b}`;
  if (paths.length > 0) return [[sides, firstFew(paths, NAMES_MAX)]];
  return findings.flatMap((finding) => [
    [sides, `${placesOf(finding).join(", ")} (${finding.kind}; git merges it cleanly)`],
    [`  ${finding.message}`],
    [`  ${finding.fix.text}`],
  ]);
}

export function section(title: string, rows: readonly TableRow[], most = SCREEN_LINES): OutputLine[] {
  if (rows.length === 0) return [];
  const shown = rows.length > most ? ` (${most} of ${rows.length} shown)` : "";
  return ["", [bold(title), shown], ...table(rows.slice(0, most), "  ")];
}

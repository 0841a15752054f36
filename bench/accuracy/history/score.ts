/** Asks the service about a set's cases, and compares its findings with the compiler's errors. */
import type { Finding, Report } from "../../../src/analysis/report/schema.ts";
import { groupBy } from "../../../src/util/collections.ts";
import { Rig } from "../../rig.ts";
import { conclude, printTable } from "../../table.ts";
import { kindOf } from "../checkers/checker.ts";
import { confirms, placedIn } from "../confirmation.ts";
import { type Case, type CaseSet, isBreak } from "./case-set.ts";

const PRECISION_MIN = 0.99;
const RECALL_MIN = 0.9;
/** Each case is shown in three ways: as two branches, and as either side against the other as the base. */
const VIEWS = [
  ["base", "left", "right"],
  ["left", "right"],
  ["right", "left"],
];

export interface Scored extends Case {
  readonly folder: string;
  /** The findings in each view, with the paths that their files have in the merge. */
  readonly views: readonly (readonly Finding[])[];
  /** What the reports could not read. */
  readonly unknown: readonly string[];
  /** The errors that a second judge finds only in the merge, if one has looked. */
  readonly secondErrors?: readonly string[];
}

export async function ask({ git, folder }: CaseSet, cases: readonly Case[]): Promise<Scored[]> {
  const rig = await Rig.start(git.path);
  const scored: Scored[] = [];
  for (const one of cases) {
    const reports: Report[] = [];
    for (const view of VIEWS) {
      const [base, ...branches] = view.map((side) => `${one.id}/${side}`);
      reports.push(await rig.get<Report>(`report?base=${base}&branches=${branches}`));
    }
    const views = reports.map(({ pairs, branches }) =>
      [...pairs, ...branches].flatMap(({ findings }) => findings),
    );
    const [{ tree }] = git.mergeAll([[`${one.id}/left`, `${one.id}/right`]]);
    const unknown = reports.flatMap(({ branches }) => branches.flatMap(({ unknown }) => unknown));
    scored.push({
      ...one,
      folder,
      views: views.map((findings) => findings.map((finding) => placedIn(git, tree, finding))),
      unknown: [...new Set(unknown.map(({ path, why }) => `${path}: ${why}`))],
    });
  }
  await rig.stop();
  return scored;
}

/** A break is found when each view has a finding that points at a file with an error. */
function isFound({ views, errors }: Scored): boolean {
  return views.every((findings) => findings.some((finding) => confirms(errors, finding)));
}

function isFlagged({ views }: Scored): boolean {
  return views.flat().length > 0;
}

/** Whether either judge has an error for the pair. The second one must have it in the file of a finding. */
function isReal(one: Scored): boolean {
  return isBreak(one) || findingsOf(one).some((finding) => confirms(one.secondErrors ?? [], finding));
}

function isMissed(one: Scored): boolean {
  return isBreak(one) && !isFound(one);
}

/** Returns the findings of the view that has the most, so that each is counted once. */
function findingsOf({ views }: Scored): readonly Finding[] {
  return views.toSorted((a, b) => b.length - a.length)[0];
}

function straysOf(one: Scored): Finding[] {
  return findingsOf(one).filter((finding) => !confirms(one.errors, finding));
}

export function printScore(all: readonly Scored[], explain: boolean): void {
  if (explain) for (const one of all) if (isMissed(one) || straysOf(one).length > 0) printCase(one);
  const missed = groupBy(all.filter(isMissed), ({ errors }) => kindOf(errors[0]));
  if (missed.size > 0) {
    printTable(
      [...missed]
        .sort(([, a], [, b]) => b.length - a.length)
        .map(([kind, own]) => ({
          "Missed, by first error": kind,
          Breaks: own.length,
          Cases: own.map(({ id }) => id).join(" "),
        })),
    );
    console.log();
  }
  const withSecond = all.some(({ secondErrors }) => secondErrors);
  const sets = [...groupBy(all, ({ folder }) => folder)];
  printTable(
    [...sets, ...(sets.length > 1 ? [["All", all] as const] : [])].map(([name, own]) =>
      rowOf(name, own, withSecond),
    ),
  );
  const [flagged, breaks] = [all.filter(isFlagged), all.filter(isBreak)];
  conclude([
    ...(flagged.filter(isReal).length < PRECISION_MIN * flagged.length
      ? ["Precision is below its target."]
      : []),
    ...(breaks.filter(isFound).length < RECALL_MIN * breaks.length ? ["Recall is below its target."] : []),
  ]);
}

export function rowOf(
  name: string,
  all: readonly Scored[],
  withSecond = false,
): Record<string, string | number> {
  const breaks = all.filter(isBreak);
  return {
    Set: name,
    Breaks: breaks.length,
    Harmless: all.length - breaks.length,
    Precision: share(all.filter(isFlagged), isBreak),
    ...(withSecond && { "With the second judge": share(all.filter(isFlagged), isReal) }),
    Recall: share(breaks, isFound),
    "Missed but unknown": all.filter((one) => isMissed(one) && one.unknown.length > 0).length,
    Unknown: all.filter(({ unknown }) => unknown.length > 0).length,
    "Findings in files with no error": `${all.flatMap(straysOf).length} of ${all.flatMap(findingsOf).length}`,
  };
}

function printCase(one: Scored): void {
  const { id, folder, earlier, later, errors, secondErrors = [], views, unknown } = one;
  const verdict = isMissed(one)
    ? "missed"
    : isBreak(one)
      ? "found, with a finding in a file that has no error"
      : isReal(one)
        ? "a break that only the second judge finds"
        : "false finding";
  const lines = [
    `left:     ${earlier.sha.slice(0, 10)} ${earlier.subject} (${one.extent})`,
    `right:    ${later.sha.slice(0, 10)} ${later.subject}`,
    ...errors.slice(0, 4).map((error) => `compiler: ${error.slice(0, 300)}`),
    ...(errors.length > 4 ? [`compiler: ${errors.length - 4} more errors are in cases.json`] : []),
    ...secondErrors.slice(0, 4).map((error) => `second:   ${error.slice(0, 300)}`),
    ...(isMissed(one) ? findingsOf(one) : straysOf(one)).map(
      ({ kind, message, locations }) =>
        `finding:  ${kind}: ${message} (${locations.map(({ path, line }) => `${path}:${line}`).join(", ")})`,
    ),
    ...(isFlagged(one)
      ? [`views:    ${VIEWS.map(([base], at) => `${views[at].length} with ${base} as the base`).join(", ")}`]
      : []),
    ...unknown.slice(0, 3).map((gap) => `unknown:  ${gap}`),
    `diffs:    git -C ${folder} show ${id}/left ${id}/right`,
  ];
  console.log(`Case ${id}, ${verdict}\n${lines.map((line) => `  ${line}\n`).join("")}`);
}

function share(cases: readonly Scored[], counts: (one: Scored) => boolean): string {
  const count = cases.filter(counts).length;
  return cases.length === 0
    ? "none"
    : `${((100 * count) / cases.length).toFixed(1)}% (${count} of ${cases.length})`;
}

/** Asks the service about the judged pairs, and compares its findings with the compiler's errors. */
import type { Finding, Report } from "../../src/analysis/report/schema.ts";
import type { Rig } from "../rig.ts";
import { conclude, printTable } from "../table.ts";
import type { JudgedPair } from "./pairs.ts";

const PRECISION_MIN = 0.98;
const RECALL_MIN = 0.9;

interface Scored extends JudgedPair {
  readonly findings: readonly Finding[];
}

export async function score(rig: Rig, pairs: readonly JudgedPair[]): Promise<void> {
  const all: Scored[] = [];
  for (const [index, pair] of pairs.entries())
    all.push({ ...pair, findings: await findingsOn(rig, pair, index) });
  const flagged = all.filter(isFlagged);
  const breaks = all.filter(isBroken);
  const coveredBreaks = breaks.filter(({ recipe }) => recipe.kinds.length > 0);

  for (const pair of all.filter((pair) =>
    pair.recipe.kinds.length > 0 && isBroken(pair) ? !hasRightKind(pair) : isBroken(pair) !== isFlagged(pair),
  ))
    console.log(
      `${pair.name}, ${pair.recipe.title}\n  compiler: ${pair.errors[0] ?? "no error"}\n  service:  ${pair.findings[0]?.message ?? "no finding"}`,
    );
  printTable(
    [...new Set(all.map(({ recipe }) => recipe))].map((recipe) => {
      const own = all.filter((pair) => pair.recipe === recipe);
      return {
        Recipe: recipe.title,
        Pairs: own.length,
        Broken: own.filter(isBroken).length,
        Found: own.filter(isBroken).filter(isFlagged).length,
        "False alarms": own.filter((pair) => isFlagged(pair) && !isBroken(pair)).length,
      };
    }),
  );
  console.log();
  printTable([
    {
      Pairs: all.length,
      Harmless: all.length - breaks.length,
      Precision: share(flagged, isBroken),
      "Recall, covered kinds": share(coveredBreaks, hasRightKind),
      "Recall, all breaks": share(breaks, isFlagged),
    },
  ]);
  conclude([
    ...(flagged.filter(isBroken).length < PRECISION_MIN * flagged.length
      ? ["Precision is below its target."]
      : []),
    ...(coveredBreaks.filter(hasRightKind).length < RECALL_MIN * coveredBreaks.length
      ? ["Recall is below its target."]
      : []),
  ]);
}

/**
 * Returns the service's findings. Pairs take turns as two branches, and as either side against the other as
 * base.
 */
async function findingsOn(rig: Rig, { name }: JudgedPair, index: number): Promise<Finding[]> {
  const [base, ...branches] = [
    ["base", "left", "right"],
    ["left", "right"],
    ["right", "left"],
  ][index % 3].map((side) => `${name}/${side}`);
  const report = await rig.get<Report>(`report?base=${base}&branches=${branches}`);
  return [...report.pairs, ...report.branches].flatMap(({ findings }) => findings);
}

function isBroken({ errors }: Scored): boolean {
  return errors.length > 0;
}

function isFlagged({ findings }: Scored): boolean {
  return findings.length > 0;
}

function hasRightKind({ findings, recipe }: Scored): boolean {
  return findings.some(({ kind }) => recipe.kinds.includes(kind));
}

function share(pairs: readonly Scored[], counts: (pair: Scored) => boolean): string {
  const count = pairs.filter(counts).length;
  return `${((100 * count) / pairs.length).toFixed(1)}% (${count} of ${pairs.length})`;
}

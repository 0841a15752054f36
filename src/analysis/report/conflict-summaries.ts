/** One sentence for each conflict in a report, for the heartbeat and for conflict alerts. */

import type { Finding, Report } from "./schema.ts";
import { listNames } from "./wording.ts";

export interface ConflictSummary {
  /** Stays the same while the same two branches conflict. Its digest is stored, so its form must not change. */
  readonly id: string;
  readonly text: string;
  /** The two sides. With the base, that is the second. */
  readonly names: readonly [string, string];
}

export function conflictsBetweenBranches({ pairs }: Pick<Report, "pairs">): ConflictSummary[] {
  return pairs.flatMap(({ left, right, paths, findings }) => summarise(left, right, paths, findings));
}

export function conflictsWithBase({ base, branches }: Report): ConflictSummary[] {
  return branches.flatMap(({ name, landed, baseConflicts, findings }) =>
    landed ? [] : summarise(name, base.name, baseConflicts, findings),
  );
}

function summarise(
  left: string,
  right: string,
  paths: readonly string[],
  findings: readonly Finding[],
): ConflictSummary[] {
  if (paths.length + findings.length === 0) return [];
  const text =
    paths.length > 0 ? `${left} conflicts with ${right} in ${listNames(paths)}.` : findings[0].message;
  return [{ id: `conflict:${left}:${right}`, text, names: [left, right] }];
}

/** Whether the forge failed to list the pull requests, so that the report lacks those from forks. */
export function lacksPullRequests({ omitted }: Pick<Report, "omitted">): boolean {
  return omitted.some(({ name }) => name === "pull/*");
}

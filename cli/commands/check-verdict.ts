/** Reads from a report whether one branch is safe to merge, for `branchyard check`. */

import type { Finding, NextStep, Report } from "../../client/generated/index.js";
import { mayHideConflict } from "../../src/analysis/branches/omission.ts";
import { isConflict } from "../../src/analysis/report/wording.ts";

const UNKNOWN_PAIR =
  "Its merge with some other branch cannot be judged, as when that one conflicts with the base in a file that both change.";

export interface CheckVerdict {
  /** `base` means that the branch is the base itself, which has nothing to be compared with. */
  readonly result: "clean" | "conflict" | "unknown" | "landed" | "base";
  readonly repository: string;
  readonly branch: string;
  /** The commit that was judged, or `null` if the branch was not compared. */
  readonly sha: string | null;
  readonly base: Report["base"];
  /** The branch's next step, or `null` if it was not compared. It does not change the exit code. */
  readonly next: NextStep | null;
  /** The number of other open branches that it was compared with. */
  readonly others: number;
  readonly conflicts: readonly { with: string; paths: string[]; findings: Finding[] }[];
  /** What could not be judged. Each `about` is a path or a branch. */
  readonly unknown: readonly { about: string; why: string }[];
}

export function judgeBranch(
  { repository, base, branches, pairs, omitted }: Report,
  name: string,
): CheckVerdict {
  const branch = branches.find((one) => one.name === name);
  const others = branches.filter((one) => one !== branch && !one.landed).length;
  const facts = {
    repository,
    branch: name,
    sha: branch?.headSha ?? null,
    base,
    next: branch?.next ?? null,
    others,
    conflicts: [],
    unknown: [],
  };
  if (name === base.name) return { result: "base", ...facts, sha: base.sha };
  if (!branch) {
    const why = omitted.find((one) => one.name === name)?.why ?? "The report does not cover it.";
    return { result: "unknown", ...facts, unknown: [{ about: name, why }] };
  }
  if (branch.landed) return { result: "landed", ...facts };

  const { baseMerge, baseConflicts, findings, reasons } = branch;
  const conflicts = [
    ...(baseMerge === "conflict" || findings.length > 0
      ? [{ with: base.name, paths: baseConflicts, findings }]
      : []),
    ...pairs
      .filter((pair) => isConflict(pair) && (pair.left === name || pair.right === name))
      .map(({ left, right, paths, findings }) => ({ with: left === name ? right : left, paths, findings })),
  ];
  const named = [...ownUnknowns(branch), ...unknownThroughOthers(branches, name)];
  const isUnexplained = named.length === 0 && reasons.includes("PAIR_EVIDENCE_UNKNOWN");
  const unknown = [
    ...(isUnexplained ? [{ about: name, why: UNKNOWN_PAIR }] : named),
    ...omitted.filter(mayHideConflict).map(({ name, why }) => ({ about: name, why: `Not compared. ${why}` })),
  ];
  const result = conflicts.length > 0 ? "conflict" : unknown.length > 0 ? "unknown" : "clean";
  return { result, ...facts, conflicts, unknown };
}

/** A broken data file is no gap in the evidence, yet a branch that has one must not be called clean. */
function ownUnknowns({ broken, unknown }: Report["branches"][number]): CheckVerdict["unknown"] {
  return [
    ...unknown.map(({ path, why }) => ({ about: path, why })),
    ...broken
      .filter(({ path }) => !unknown.some((entry) => entry.path === path))
      .map(({ path, line, why }) => ({ about: path, why: `it is broken at line ${line} (${why})` })),
  ];
}

/** The report charges an unknown pair to the branch that causes it, so the cause is looked up there. */
function unknownThroughOthers(branches: Report["branches"], name: string): CheckVerdict["unknown"] {
  const own = branches.find((one) => one.name === name)?.unknown ?? [];
  return branches.flatMap((other) =>
    other.unknown
      .filter((entry) => entry.with?.includes(name))
      .filter((entry) => !own.some(({ path, why }) => path === entry.path && why === entry.why))
      .map(({ path, why }) => ({ about: path, why: `on ${other.name}: ${why}` })),
  );
}

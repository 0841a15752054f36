/** Merges one branch into another and pushes the result, unless the two conflict in text or in meaning. */

import { baseStatusOf, conflictsOf } from "../../analysis/base/base-status.ts";
import { findingOf } from "../../analysis/report/describe-finding.ts";
import { analyzeSemantics } from "../../analysis/semantic/analyze-branch.ts";
import { writeCommit } from "../../git/commit.ts";
import { merge } from "../../git/merge/merge.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { BranchTip, PushResult, RepoWriter } from "../../repo/writer.ts";

export interface BranchMerge {
  /** Without a `sha`, the branch is created at `from`. */
  readonly into: { readonly name: string; readonly sha?: string };
  readonly from: BranchTip;
  readonly actor: string;
  /** Delivering a member's work always makes a commit with two parents. Catching up may fast-forward. */
  readonly purpose: "deliver" | "catch-up";
}

/** Why two branches cannot be merged. Paths are in the form in which they are shown. */
export type MergeObstacle =
  | { readonly kind: "unrelated-histories" }
  /** The merge engine cannot tell what git would do at this path. */
  | { readonly kind: "undecided"; readonly path: string; readonly why: string }
  | { readonly kind: "textual-conflict"; readonly paths: readonly string[] }
  | { readonly kind: "semantic-conflict"; readonly findings: readonly ConflictFinding[] };

interface ConflictFinding {
  /** One sentence, with its full stop. */
  readonly message: string;
  readonly locations: readonly { readonly path: string; readonly line: number }[];
}

export type BranchMergeResult = PushResult | { readonly obstacle: MergeObstacle };

export async function* mergeBranch(
  writer: RepoWriter,
  { into, from, actor, purpose }: BranchMerge,
): Work<BranchMergeResult> {
  const { repo } = writer;
  if (writer.tipOf(into.name) !== into.sha) return "raced";
  const objects = repo.objects.scratch();
  if (!into.sha) return await writer.advance(into.name, objects, from.sha);
  yield* repo.fetchHistory([into.sha, from.sha]);
  const { ours: ahead, theirs: behind, mergeBases } = repo.graph.diverge([into.sha], [from.sha]);
  if (mergeBases.length === 0) return { obstacle: { kind: "unrelated-histories" } };
  if (behind === 0) return "pushed";
  if (ahead === 0 && purpose === "catch-up") return await writer.advance(into.name, objects, from.sha);

  const [ours, theirs] = [repo.head(into.name, into.sha), repo.head(from.name, from.sha)];
  const merged = yield* repo.runOne("merging", () => merge(objects, repo.graph, ours, theirs));
  if (merged.result === "unknown")
    return { obstacle: { kind: "undecided", path: displayPath(merged.path), why: merged.why } };
  if (merged.result === "conflict")
    return { obstacle: { kind: "textual-conflict", paths: conflictsOf(merged).map(displayPath) } };
  // The semantic rules read all of a branch's changes, but only the related changes of its base, so the roles matter.
  const [base, branch] = purpose === "deliver" ? [ours, theirs] : [theirs, ours];
  const findings = yield* repo.runOne("reading source", () => semanticConflicts(repo, base, branch));
  if (findings.length > 0) return { obstacle: { kind: "semantic-conflict", findings } };

  const subject = `phase: merge ${from.name} into ${into.name}`;
  const commit = writeCommit(objects, merged.tree, [ours.sha, theirs.sha], subject, {
    name: actor,
    nowMs: Date.now(),
  });
  return await writer.advance(into.name, objects, commit);
}

function semanticConflicts(repo: RepoReader, base: BranchHead, head: BranchHead): ConflictFinding[] {
  const branch = { ...head, ...baseStatusOf(repo, base, head), patchId: null, landed: null };
  return analyzeSemantics(repo, base, branch, true).withBase.clashes.map((clash) =>
    findingOf(clash, base.name, head.name),
  );
}

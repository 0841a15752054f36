/** Merges one branch into another and pushes the result, unless the portfolio's engine finds a conflict. */

import { baseStatusOf, conflictsOf } from "../../analysis/base-status.ts";
import { analyzeSemantics } from "../../analysis/branch-semantics.ts";
import { findingOf } from "../../analysis/finding.ts";
import { writeCommit } from "../../git/commit.ts";
import { merge } from "../../git/merge/merge.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { PushResult, Ref, RepoWriter } from "../../repo/writer.ts";
import { firstFew } from "../../util/wording.ts";

const NAMED_MAX = { paths: 20, findings: 3 };

export interface BranchMerge {
  /** Without a `sha`, the branch is made. */
  readonly into: { readonly name: string; readonly sha?: string };
  readonly from: Ref;
  readonly actor: string;
  /** A member's merge is always a commit with two parents. A branch that only catches up may fast-forward. */
  readonly purpose: "deliver" | "catch-up";
}

/** An obstacle follows "merging a into b" in a sentence. */
export type BranchMergeResult = PushResult | { readonly obstacle: string };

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
  if (mergeBases.length === 0) return { obstacle: "is refused, since the two share no history" };
  if (behind === 0) return "pushed";
  if (ahead === 0 && purpose === "catch-up") return await writer.advance(into.name, objects, from.sha);

  const [ours, theirs] = [repo.head(into.name, into.sha), repo.head(from.name, from.sha)];
  const merged = yield* repo.one("merging", () => merge(objects, repo.graph, ours, theirs));
  if (merged.result === "unknown")
    return { obstacle: `cannot be decided at ${displayPath(merged.path)}: ${merged.why}` };
  if (merged.result === "conflict")
    return { obstacle: `conflicts in ${firstFew(conflictsOf(merged).map(displayPath), NAMED_MAX.paths)}` };
  // The rules read all of a branch, and of its base only what that branch bears on.
  const [trunk, branch] = purpose === "deliver" ? [ours, theirs] : [theirs, ours];
  const clashes = yield* repo.one("reading source", () => clashesOf(repo, trunk, branch));
  if (clashes.length > 0)
    return { obstacle: `has a semantic conflict: ${firstFew(clashes, NAMED_MAX.findings, "; ")}` };

  const subject = `phase: merge ${from.name} into ${into.name}`;
  const commit = writeCommit(objects, merged.tree, [ours.sha, theirs.sha], subject, {
    name: actor,
    nowMs: Date.now(),
  });
  return await writer.advance(into.name, objects, commit);
}

function clashesOf(repo: RepoReader, trunk: BranchHead, head: BranchHead): string[] {
  const placed = { ...head, ...baseStatusOf(repo, trunk, head), patchId: null, landed: null };
  return analyzeSemantics(repo, trunk, placed, true).withBase.clashes.map((clash) => {
    const { message, locations } = findingOf(clash, trunk.name, head.name);
    return `${message.slice(0, -1)} (${locations.map(({ path, line }) => `${path}:${line}`).join(", ")})`;
  });
}

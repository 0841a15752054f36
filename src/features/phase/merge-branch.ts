/** Merges one branch into another and pushes the result, unless the two conflict in text or in meaning. */

import { baseStatusOf, conflictsOf } from "../../analysis/base/base-status.ts";
import { findingOf } from "../../analysis/report/describe-finding.ts";
import { analyzeSemantics } from "../../analysis/semantic/analyze-branch.ts";
import { compareNumbers } from "../../board/names.ts";
import { subjectOf, writeCommit } from "../../git/commit.ts";
import { merge } from "../../git/merge/merge.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { BranchTip, PushResult, RepoWriter } from "../../repo/writer.ts";
import { withoutPause } from "../../util/steps.ts";

/** The subject of the commit that delivers a card's work. It yields the card's branch and number. */
const DELIVERY = /^phase: merge (task\/0*(\d+)\S*) into /;

export interface BranchMerge {
  /** Without a `sha`, the branch is created at `from`. */
  readonly into: { readonly name: string; readonly sha?: string };
  readonly from: BranchTip;
  readonly actor: string;
  /** Delivering a member's work always makes a commit with two parents. Catching up may fast-forward. */
  readonly purpose: "deliver" | "catch-up";
}

/**
 * Why two branches cannot be merged. Paths are in the form in which they are shown. `cards` are the merged members whose
 * work changed the files of a conflict.
 */
export type MergeObstacle =
  | { readonly kind: "unrelated-histories" }
  /** The merge engine cannot tell what git would do at this path. */
  | { readonly kind: "undecided"; readonly path: string; readonly why: string }
  | {
      readonly kind: "textual-conflict";
      readonly paths: readonly string[];
      readonly cards?: readonly string[];
    }
  | {
      readonly kind: "semantic-conflict";
      readonly findings: readonly ConflictFinding[];
      readonly cards?: readonly string[];
    };

interface ConflictFinding {
  /** One sentence, with its full stop. */
  readonly message: string;
  readonly locations: readonly { readonly path: string; readonly line: number }[];
  /** Says in one sentence what mends it. */
  readonly fix: { readonly text: string };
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
  const { ours: ahead, theirs: behind } = repo.graph.diverge([into.sha], [from.sha]);
  if (behind === 0) return "pushed";
  if (ahead === 0 && purpose === "catch-up") return await writer.advance(into.name, objects, from.sha);

  const [ours, theirs] = [repo.head(into.name, into.sha), repo.head(from.name, from.sha)];
  const obstacle = yield* repo.runOne("merging", () => findObstacle(repo, ours, theirs, purpose));
  if (obstacle) return { obstacle };
  const merged = yield* repo.runOne("merging", () => merge(objects, repo.graph, ours, theirs));
  if (merged.result !== "clean") throw new Error("A merge without an obstacle was not clean");

  const subject = `phase: merge ${from.name} into ${into.name}`;
  const commit = writeCommit(objects, merged.tree, [ours.sha, theirs.sha], subject, {
    name: actor,
    nowMs: Date.now(),
  });
  return await writer.advance(into.name, objects, commit);
}

/** Tries a merge without pushing it. Returns `null` if nothing is in its way. */
export function findObstacle(
  repo: RepoReader,
  into: BranchTip,
  from: BranchTip,
  purpose: BranchMerge["purpose"],
): MergeObstacle | null {
  const key = `obstacle ${purpose} ${into.name} ${into.sha} ${from.name} ${from.sha}`;
  return repo.memo.remember(key, (): MergeObstacle | null => {
    const { ours: ahead, mergeBases } = repo.graph.diverge([into.sha], [from.sha]);
    if (mergeBases.length === 0) return { kind: "unrelated-histories" };
    if (ahead === 0 && purpose === "catch-up") return null;
    const [ours, theirs] = [repo.head(into.name, into.sha), repo.head(from.name, from.sha)];
    // The delivered cards are on the phase's branch, which is the other side when a member catches up.
    const [phase, other] = into.name.startsWith("task/") ? [from, into] : [into, from];
    const merged = merge(repo.objects.scratch(), repo.graph, ours, theirs);
    if (merged.result === "unknown")
      return { kind: "undecided", path: displayPath(merged.path), why: merged.why };
    if (merged.result === "conflict") {
      const paths = conflictsOf(merged).map(displayPath);
      return { kind: "textual-conflict", paths, cards: cardsThatChanged(repo, phase, other, paths) };
    }
    // The semantic rules read all of a branch's changes, but only the related changes of its base, so the roles matter.
    const [base, branch] = purpose === "deliver" ? [ours, theirs] : [theirs, ours];
    const findings = semanticConflicts(repo, base, branch);
    if (findings.length === 0) return null;
    const paths = findings.flatMap(({ locations }) => locations.map(({ path }) => path));
    return { kind: "semantic-conflict", findings, cards: cardsThatChanged(repo, phase, other, paths) };
  });
}

/** Returns the cards whose delivery into `into` changed one of `paths`, and which `from` has not taken in. */
function cardsThatChanged(
  { graph, objects }: RepoReader,
  into: BranchTip,
  from: BranchTip,
  paths: readonly string[],
): string[] {
  const merges: string[] = [];
  graph.diverge([into.sha], [from.sha], (position, side) => {
    if (side === "ours" && graph.parents(position).length === 2) merges.push(graph.table.oid(position));
  });
  const cards = merges.flatMap((sha) => {
    const [, branch, card] = DELIVERY.exec(subjectOf(objects.commitBytes(sha))) ?? [];
    if (!card || branch === from.name) return [];
    const { tree, parents } = objects.commit(sha);
    const before = objects.commit(parents[0]).tree;
    return paths.some((path) => objects.entry(before, path)?.oid !== objects.entry(tree, path)?.oid)
      ? card
      : [];
  });
  return [...new Set(cards)].sort(compareNumbers);
}

function semanticConflicts(repo: RepoReader, base: BranchHead, head: BranchHead): ConflictFinding[] {
  const branch = { ...head, ...baseStatusOf(repo, base, head), patchId: null, landed: null };
  return withoutPause(analyzeSemantics(repo, base, branch, true)).withBase.clashes.map((clash) =>
    findingOf(clash, base.name, head.name),
  );
}

/** The two pushes of a compaction: creating the compactor's branch, and landing its work. Each can be repeated. */
import { subjectOf, writeCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { PushResult, RepoWriter } from "../../repo/writer.ts";
import type { CompactionRun } from "../../runs/run.ts";
import { problemFrom } from "../../util/problem.ts";
import { type CompactionSettings, readAgentBranch } from "./agent-branch.ts";
import { backupRefPrefix, COMPACTOR_ROLE, compactionSubject, foundingSubject } from "./names.ts";
import { applyChanges, productOf, Replay, SUMMARY_FOLDER } from "./replay.ts";

export interface CompactionLanding {
  /** `raced` means that the agent pushed meanwhile, so nothing was written. */
  readonly action: "landed" | "superseded" | "conflicted" | "failed" | "raced";
  readonly tip: Oid;
  readonly why?: string;
  /** Whether the next compaction would end the same way. */
  readonly lasting?: boolean;
}

/** `superseded` means that the agent's branch has lost the run's `point` since the run was stored. */
export type CompactorStart = PushResult | "superseded";

export async function* createCompactorBranch(writer: RepoWriter, run: CompactionRun): Work<CompactorStart> {
  const { repo } = writer;
  const { branch, agentBranch, compactor, point } = run;
  if (writer.tipOf(branch)) return "pushed";
  const tip = writer.tipOf(agentBranch);
  if (tip) yield* repo.fetchHistory([tip]);
  if (!tip || !repo.graph.contains(tip, point)) return "superseded";
  const objects = repo.objects.scratch();
  const subject = foundingSubject(compactor, COMPACTOR_ROLE);
  const commit = writeCommit(objects, objects.commit(point).tree, [point], subject, {
    name: compactor,
    nowMs: Date.now(),
  });
  return await writer.advance(branch, objects, commit);
}

/**
 * Rewrites the agent's branch. One commit with the compactor's product takes the place of those from the origin up
 * to the run's `point`, and the agent's later commits are replayed on top. The old tip is kept under a backup ref.
 */
export async function* landCompaction(
  writer: RepoWriter,
  settings: CompactionSettings,
  run: CompactionRun,
): Work<CompactionLanding> {
  const { repo } = writer;
  const { agentId, agentBranch: branch, compactor, point } = run;
  const { tip, origin, refusal } = yield* readAgentBranch(writer, settings, { agentId, branch });
  if (refusal) throw problemFrom(refusal);
  const { graph } = repo;
  const objects = repo.objects.scratch();
  // An earlier or overlapping call may have pushed this compaction without closing its run yet.
  if (origin && subjectOf(objects.commitBytes(origin)) === compactionSubject(compactor))
    return { action: "landed", tip };
  if (!graph.contains(tip, point))
    return {
      action: "superseded",
      tip,
      why: `${branch} no longer holds the commit that the compactor read.`,
    };
  if (origin !== run.origin)
    return {
      action: "superseded",
      tip,
      why: `${branch} has had a new checkpoint since the compactor began.`,
    };

  const compactorTip = writer.tipOf(run.branch);
  if (compactorTip) yield* repo.fetchHistory([compactorTip]);
  if (!compactorTip || !graph.contains(compactorTip, point))
    return { action: "failed", tip, why: `${run.branch} was deleted or rewritten.` };
  const product = productOf(objects, point, compactorTip);
  if (!product.some(({ after }) => after))
    return { action: "failed", tip, why: `The compactor wrote no new file under ${SUMMARY_FOLDER}.` };

  // The graph positions of the commits after the origin, newest first.
  const sinceOrigin: number[] = [];
  graph.diverge([tip], [origin], (position) => sinceOrigin.push(position));
  const mergeCommit = sinceOrigin.find((position) => graph.soleParent(position) < 0);
  if (mergeCommit !== undefined) {
    const why = `The merge commit ${graph.table.oid(mergeCommit).slice(0, 12)} lies after the origin, and cannot be replayed. Rebase it away, or start the clock again with: branchyard checkpoint --init`;
    return { action: "conflicted", tip, why, lasting: true };
  }

  const nowMs = Date.now();
  const tree = applyChanges(objects, objects.commit(point).tree, product);
  const replay = new Replay(
    objects,
    product,
    writeCommit(objects, tree, [origin], compactionSubject(compactor), { name: compactor, nowMs }),
  );
  const later = sinceOrigin.slice(0, sinceOrigin.indexOf(graph.table.indexOf(point))).reverse();
  for (const [done, position] of later.entries()) {
    const conflictPath = replay.add(graph.table.oid(position), nowMs);
    if (conflictPath !== undefined)
      return {
        action: "conflicted",
        tip,
        why: `The agent and the compactor both wrote ${displayPath(conflictPath)}. The next boundary starts another compaction.`,
      };
    yield { stage: "replaying", done, total: later.length };
  }
  const stamp = new Date(nowMs).toISOString().replace(/[-:]|\.\d+/g, "");
  const backup = `${backupRefPrefix(branch)}${stamp}-${replay.tip.slice(0, 12)}`;
  const pushed = await writer.rewrite(branch, objects, replay.tip, backup);
  return pushed === "pushed" ? { action: "landed", tip: replay.tip } : { action: "raced", tip };
}

/** Reads an agent's branch: its checkpoint clock, its policy, and whether and how far it may be compacted. */
import { COMPACTOR_BRANCHES } from "../../git/branch-name.ts";
import { globMatcher } from "../../git/glob.ts";
import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoWriter } from "../../repo/writer.ts";
import type { Settings } from "../../settings/schema.ts";
import { Problem, type ProblemData, problemData } from "../../util/problem.ts";
import { type CheckpointClock, readClock } from "./clock.ts";
import { Landmarks } from "./landmarks.ts";
import { agentOfDefaultBranch } from "./names.ts";
import { type ConfiguredPolicy, configuredPolicy } from "./policy.ts";

export type CompactionSettings = Settings["compaction"];

export interface AgentRef {
  readonly agentId: string;
  readonly branch: string;
}

export interface AgentBranch extends AgentRef, CheckpointClock {
  readonly tip: Oid;
  readonly policy: ConfiguredPolicy;
  /** Why the branch may not be rewritten. */
  readonly refusal?: ProblemData;
  /** The commit up to which the branch would be compacted. Unset if there is nothing to compact. */
  readonly point?: Oid;
  /** The CI workflow that claims runs, and the branch that has its file. */
  readonly workflow?: { readonly file: string; readonly branch: string };
}

export async function* readAgentBranch(
  writer: RepoWriter,
  settings: CompactionSettings,
  agent: AgentRef,
  landmarks = new Landmarks(writer.repo),
): Work<AgentBranch> {
  const { repo, base } = writer;
  const tip = writer.tipOf(agent.branch);
  if (!tip)
    throw new Problem(
      404,
      "branch_not_found",
      `The remote has no branch ${agent.branch}. Push it first, or name the agent's branch with branch.`,
    );
  yield* repo.fetchHistory([base.sha, tip]);
  const clock = yield* readClock(repo, landmarks, agent.agentId, tip);
  const { trigger, n, keepRecent } = settings ?? {};
  const policy = trigger ? { trigger, n, keepRecent } : yield* configuredPolicy(repo, tip);
  const file = writer.runnerWorkflow();
  const refusal = branchRefusal(writer, settings, agent.branch) ?? originRefusal(writer, agent, clock.origin);
  return {
    ...agent,
    ...clock,
    tip,
    policy,
    refusal: refusal && problemData(refusal),
    point: compactionPoint(writer, tip, clock, policy.keepRecent ?? keepRecent ?? 0),
    workflow: file ? { file, branch: base.name } : undefined,
  };
}

/** Reads up to `count` of the branches that `compaction.branches` matches, in order of name from `after` on. */
export async function* readAgentBranches(
  writer: RepoWriter,
  settings: CompactionSettings,
  after: string,
  count: number,
): Work<AgentBranch[]> {
  const { repo, base } = writer;
  const isCompactorBranch = globMatcher(COMPACTOR_BRANCHES);
  const branches = [...repo.listing.branches]
    .filter(
      ([name]) =>
        name > after &&
        displayPath(name) === name &&
        !isCompactorBranch(name) &&
        !branchRefusal(writer, settings, name),
    )
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, count);
  if (branches.length > 0) yield* repo.fetchHistory([base.sha, ...branches.map(([, tip]) => tip)]);
  const landmarks = new Landmarks(repo);
  const agentBranches: AgentBranch[] = [];
  for (const [branch, tip] of branches) {
    const agentId = agentOfDefaultBranch(branch) ?? (yield* newestAgent(landmarks, tip)) ?? branch;
    agentBranches.push(yield* readAgentBranch(writer, settings, { agentId, branch }, landmarks));
  }
  return agentBranches;
}

/** Returns the agent that the newest founding commit in this history names. */
async function* newestAgent(landmarks: Landmarks, tip: Oid): Work<string | undefined> {
  const found = yield* landmarks.newest(tip, (landmark) => landmark !== "compaction");
  return typeof found?.landmark === "object" ? found.landmark.agentId : undefined;
}

function branchRefusal(
  { base, boardRef }: RepoWriter,
  settings: CompactionSettings,
  branch: string,
): Problem | undefined {
  if (branch === base.name || branch === boardRef.name || branch.startsWith("phase/"))
    return new Problem(
      409,
      "branch_reserved",
      `${branch} is the base, the board's branch or a phase's, and is never rewritten. Give the agent a branch of its own.`,
    );
  if (settings?.branches.some((pattern) => globMatcher(pattern)(branch))) return undefined;
  return new Problem(
    409,
    "not_opted_in",
    `${branch} matches nothing in compaction.branches, so it is never rewritten. Add a pattern for it there.`,
  );
}

/** Refuses a branch whose origin is missing or lies in the base, since compacting it would take in the base's history. */
function originRefusal(
  { repo, base }: RepoWriter,
  { agentId, branch }: AgentRef,
  origin: Oid | null,
): Problem | undefined {
  if (origin && !repo.graph.contains(base.sha, origin)) return undefined;
  const cause = origin
    ? `${base.name} contains the origin of ${branch}`
    : `${branch} has no founding commit for the agent ${agentId}`;
  return new Problem(
    409,
    "no_origin",
    `${cause}. Write a founding commit with: branchyard checkpoint --init`,
  );
}

/** Returns the commit `keepRecent` steps before the tip, if that lies after the origin. */
function compactionPoint(
  { repo: { objects, graph } }: RepoWriter,
  tip: Oid,
  { origin, commits }: CheckpointClock,
  keepRecent: number,
): Oid | undefined {
  if (!origin || keepRecent >= commits) return undefined;
  let point: Oid | undefined = tip;
  for (let kept = 0; point && kept < keepRecent; kept++) [point] = objects.commit(point).parents;
  return point && point !== origin && graph.contains(point, origin) ? point : undefined;
}

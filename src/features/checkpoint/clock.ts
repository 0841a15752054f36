/** The checkpoint clock: the commits and time since an agent's last checkpoint. It is read from git, never stored. */
import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { Landmarks } from "./landmarks.ts";
import { COMPACTOR_ROLE, type Landmark } from "./names.ts";

export interface CheckpointClock {
  /** The commit that the clock runs from: the agent's founding commit or a landed compaction, whichever is newest. */
  readonly origin: Oid | null;
  /** How many commits follow the origin. */
  readonly commits: number;
  /** The commit time of the origin, or of the root commit if there is no origin, in seconds since 1970. */
  readonly startSeconds: number;
  readonly isCompactor: boolean;
}

export async function* readClock(
  repo: RepoReader,
  landmarks: Landmarks,
  agentId: string,
  tip: Oid,
): Work<CheckpointClock> {
  const { graph } = repo;
  const isFounding = (landmark: Landmark): boolean =>
    landmark !== "compaction" && landmark.agentId === agentId;
  const origin = yield* landmarks.newest(
    tip,
    (landmark) => landmark === "compaction" || isFounding(landmark),
  );
  const founding = origin?.landmark === "compaction" ? yield* landmarks.newest(tip, isFounding) : origin;
  let rootTime = Infinity;
  const { ours: commits } = graph.diverge([tip], origin ? [origin.sha] : [], (position) => {
    if (!origin && graph.parents(position).length === 0)
      rootTime = Math.min(rootTime, graph.time(graph.table.oid(position)));
  });
  return {
    origin: origin?.sha ?? null,
    commits,
    startSeconds: origin ? graph.time(origin.sha) : rootTime,
    isCompactor: typeof founding?.landmark === "object" && founding.landmark.role === COMPACTOR_ROLE,
  };
}

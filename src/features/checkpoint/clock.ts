/** The checkpoint clock. Nothing of it is stored: it is read from an agent's history. */
import type { Oid } from "../../git/object.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { Landmarks } from "./landmarks.ts";
import { COMPACTOR_ROLE, type Landmark } from "./subjects.ts";

export interface Clock {
  /** The agent's founding commit or a landed compaction, whichever is newest. */
  readonly origin: Oid | null;
  readonly commits: number;
  /** The committer's time of the origin or else of the root commit, in seconds since 1970. */
  readonly since: number;
  readonly isCompactor: boolean;
}

export async function* readClock(
  repo: RepoReader,
  landmarks: Landmarks,
  agentId: string,
  tip: Oid,
): Work<Clock> {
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
    since: origin ? graph.time(origin.sha) : rootTime,
    isCompactor: typeof founding?.landmark === "object" && founding.landmark.role === COMPACTOR_ROLE,
  };
}

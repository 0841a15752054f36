import type { Notice } from "../../chat/message.ts";
import type { Forge } from "../../forge/forge.ts";
import type { CompactionChange } from "../../runs/changes.ts";
import type { CompactionRun } from "../../runs/run.ts";
import type { AgentBranch } from "./agent-branch.ts";
import type { CompactionLanding, CompactorStart } from "./land.ts";

/** What a boundary of one agent's branch needs from the rest of the service. */
export interface BoundaryPorts {
  /** Reads the agent's branch from a new listing of refs. */
  readBranch(): Promise<AgentBranch>;
  /** Creates the compactor's branch. */
  createCompactorBranch(run: CompactionRun): Promise<CompactorStart>;
  land(run: CompactionRun): Promise<CompactionLanding>;
  /** Returns the branch's newest compaction run. */
  lastRun(): Promise<CompactionRun | undefined>;
  /** Stores a held run. Returns false if the branch has had another compaction since `lastId`. */
  holdRun(run: CompactionRun, lastId: string | undefined): Promise<boolean>;
  /** Returns whether this call made the change. */
  changeRun(run: CompactionRun, change: CompactionChange): Promise<boolean>;
  /** Files a notice in the inbox. */
  fileNotice(notice: Notice): Promise<void>;
  forge(): Promise<Forge | undefined>;
}

import { RpcTarget } from "cloudflare:workers";
import type { AgentBranch, AgentRef } from "../../src/features/checkpoint/agent-branch.ts";
import { takeBoundary } from "../../src/features/checkpoint/boundary.ts";
import {
  type BoundaryView,
  type CheckpointView,
  checkpointView,
} from "../../src/features/checkpoint/view.ts";
import type { CompactionRun } from "../../src/runs/run.ts";
import { RepoSettings, type StoredSettings } from "../../src/settings/repo-settings.ts";
import type { RunStore } from "../base/run-store.ts";
import type { InboxBinding } from "../inbox.ts";
import type { RepositoryBinding } from "../repository.ts";
import type { WriteMirrorBinding } from "../write-mirror.ts";
import { openForge } from "./forge.ts";
import { fileNotices } from "./notices.ts";

type LastCompactions = (CompactionRun | undefined)[];

/** Joins the two halves of a checkpoint: `WriteMirror` reads and writes the agent's branch, and `Coordinator` holds its runs. */
export class Checkpoints extends RpcTarget {
  constructor(
    private readonly env: RepositoryBinding & WriteMirrorBinding & InboxBinding,
    private readonly store: RunStore,
  ) {
    super();
  }

  async read(stored: StoredSettings, agent: AgentRef, flush: boolean): Promise<CheckpointView> {
    const branch = await readAgentBranch(this.env, this.#open(stored), agent);
    return checkpointView(branch, this.#lastCompaction(agent), flush, Date.now());
  }

  list(stored: StoredSettings, after: string, count: number): Promise<CheckpointView[]> {
    return listCheckpoints(this.env, this.store.runs, this.#open(stored), after, count);
  }

  boundary(stored: StoredSettings, agent: AgentRef, flush: boolean): Promise<BoundaryView> {
    const { env, store } = this;
    const settings = this.#open(stored);
    const { repository, config, shown } = settings;
    const mirror = env.WORKBENCH.getByName(repository);
    return takeBoundary(
      {
        readBranch: () => readAgentBranch(env, settings, agent),
        createCompactorBranch: (run) => mirror.createCompactorBranch(config, run),
        land: (run) => mirror.landCompaction(config, shown.compaction, run),
        lastRun: async () => this.#lastCompaction(agent),
        holdRun: async (run, lastId) => store.runs.holdCompaction(run, lastId),
        changeRun: async ({ id }, change) => store.runs.changeCompaction(id, change),
        fileNotice: (notice) => fileNotices(env, store.events, settings, [notice]),
        forge: () => openForge(config, store.forgePausedUntilMs),
      },
      flush,
    );
  }

  #open(stored: StoredSettings): RepoSettings {
    return new RepoSettings(stored, this.env.BRANCHYARD_KEY);
  }

  #lastCompaction({ branch }: AgentRef): CompactionRun | undefined {
    return this.store.runs.lastCompactions([branch])[0];
  }
}

/** Lists the clocks of the branches that opted in to compaction, by name. */
export async function listCheckpoints(
  env: WriteMirrorBinding,
  runs: { lastCompactions(branches: readonly string[]): LastCompactions | Promise<LastCompactions> },
  { repository, config, shown: { compaction } }: RepoSettings,
  after: string,
  count: number,
): Promise<CheckpointView[]> {
  if (!compaction?.branches.length) return [];
  const branches = await env.WORKBENCH.getByName(repository).agentBranches(config, compaction, after, count);
  const lastRuns = await runs.lastCompactions(branches.map(({ branch }) => branch));
  return branches.map((branch, index) => checkpointView(branch, lastRuns[index], false, Date.now()));
}

function readAgentBranch(
  env: WriteMirrorBinding,
  { repository, config, shown }: RepoSettings,
  agent: AgentRef,
): Promise<AgentBranch> {
  return env.WORKBENCH.getByName(repository).agentBranch(config, shown.compaction, agent);
}

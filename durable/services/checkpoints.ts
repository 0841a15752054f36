/** Joins a repository's objects for its checkpoints: the workbench reads and writes git, and the yard holds the runs. */

import type {
  AgentBranch,
  AgentRef,
  CompactionSettings,
} from "../../src/features/checkpoint/agent-branch.ts";
import { takeBoundary } from "../../src/features/checkpoint/boundary.ts";
import type { CompactionLanding } from "../../src/features/checkpoint/land.ts";
import {
  type BoundaryView,
  type CheckpointView,
  checkpointView,
} from "../../src/features/checkpoint/view.ts";
import { type RepoConfig, repoConfigOf } from "../../src/settings/repo-config.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { unwrap } from "../../src/util/outcome.ts";
import type { Bindings } from "../bindings.ts";
import { forgeOf } from "./analysis.ts";

export class Checkpoints {
  readonly #config: RepoConfig;
  readonly #setting: CompactionSettings;

  /** `settings` holds its secrets in the clear. */
  constructor(
    private readonly env: Bindings,
    private readonly repository: string,
    settings: Settings,
  ) {
    this.#config = repoConfigOf(repository, settings);
    this.#setting = settings.compaction;
  }

  async read(agent: AgentRef, flush: boolean): Promise<CheckpointView> {
    const [view] = await this.#views([await this.#reading(agent)], flush);
    return view;
  }

  /** The branches that opted in, by name. */
  async list(after: string, count: number): Promise<CheckpointView[]> {
    if (!this.#setting?.branches.length) return [];
    return this.#views(
      unwrap<AgentBranch[]>(await this.#bench.agents(this.#config, this.#setting, after, count)),
      false,
    );
  }

  boundary(agent: AgentRef, flush: boolean): Promise<BoundaryView> {
    const { env, repository } = this;
    return takeBoundary(
      {
        read: () => this.#reading(agent),
        cut: async (run) => unwrap(await this.#bench.cutCompactor(this.#config, run)),
        land: async (run) =>
          unwrap<CompactionLanding>(await this.#bench.land(this.#config, this.#setting, run)),
        last: async () => (await this.#yard.compactions([agent.branch]))[0],
        hold: (run, last) => this.#yard.holdCompaction(run, last),
        change: ({ id }, change) => this.#yard.changeCompaction(id, change),
        file: (notice) => env.INBOX.getByName(repository).file(repository, [notice]),
        forge: () => forgeOf(env, this.#config),
      },
      flush,
    );
  }

  async #reading(agent: AgentRef): Promise<AgentBranch> {
    return unwrap<AgentBranch>(await this.#bench.agent(this.#config, this.#setting, agent));
  }

  async #views(readings: readonly AgentBranch[], flush: boolean): Promise<CheckpointView[]> {
    const runs = await this.#yard.compactions(readings.map(({ branch }) => branch));
    return readings.map((reading, index) => checkpointView(reading, runs[index], flush, Date.now()));
  }

  get #bench() {
    return this.env.WORKBENCH.getByName(this.repository);
  }

  get #yard() {
    return this.env.YARD.getByName(this.repository);
  }
}

import type { BoardEdit } from "../src/board/edits.ts";
import { cardText } from "../src/board/load.ts";
import { boardBusy, RACES_MAX } from "../src/board/races.ts";
import { anyCard, type CardRequest, editsFor } from "../src/board/requests.ts";
import { type BoardView, boardView, type CardView, cardView } from "../src/board/view.ts";
import {
  type AgentBranch,
  type AgentRef,
  type CompactionSettings,
  readAgentBranch,
  readAgentBranches,
} from "../src/features/checkpoint/agent-branch.ts";
import {
  type CompactionLanding,
  type CompactorStart,
  createCompactorBranch,
  landCompaction,
} from "../src/features/checkpoint/land.ts";
import type { GitState } from "../src/features/phase/git-state.ts";
import { type GitStateRequest, isOpen } from "../src/features/phase/git-state.ts";
import { readLog } from "../src/features/phase/log.ts";
import { type BranchMerge, type BranchMergeResult, mergeBranch } from "../src/features/phase/merge-branch.ts";
import { readGitState } from "../src/features/phase/read-git-state.ts";
import type { Oid } from "../src/git/object.ts";
import type { Listing } from "../src/git/remote/remote.ts";
import type { Work } from "../src/jobs/work.ts";
import { RepoReader } from "../src/repo/reader.ts";
import { RepoWriter } from "../src/repo/writer.ts";
import type { CompactionRun } from "../src/runs/run.ts";
import type { RepoConfig } from "../src/settings/repo-config.ts";
import { attemptAsync, type Outcome } from "../src/util/outcome.ts";
import { problemData } from "../src/util/problem.ts";
import { MirrorObject } from "./base/mirror-object.ts";
import { type Fence, fencedOut } from "./stores/fences.ts";

export interface PhaseList {
  readonly listing: string;
  /** `active` when a beat can matter to it. */
  readonly phases: readonly { readonly number: string; readonly active: boolean }[];
}

interface Listed {
  readonly id: string;
  readonly url: string;
  readonly refs: Listing;
}

/** The board, and the branches of phases and agents. It has a copy of the remote to itself, so no portfolio delays a beat. */
export class WriteMirror extends MirrorObject {
  /** The last listing, and whether there has been a push since. */
  #listed: Listed | undefined;
  #pushed = false;
  /** The highest fencing number of each phase. Its jobs do not outlive it, so neither need these. */
  readonly #fences = new Map<string, number>();

  board(config: RepoConfig): Promise<Outcome<BoardView>> {
    return this.#atDesk(config, {}, async function* (writer) {
      return boardView(yield* writer.board());
    });
  }

  phases(config: RepoConfig): Promise<Outcome<PhaseList>> {
    return this.#atDesk(config, {}, async function* (writer, listing) {
      const phases = (yield* writer.board()).cards.flatMap((card) =>
        card.phase
          ? { number: card.number, active: isOpen(card) && readLog(card.phase.log).state !== "idle" }
          : [],
      );
      return { listing, phases };
    });
  }

  /** A request that loses a race is read again, and decided again. */
  async request(config: RepoConfig, request: CardRequest, actor: string): Promise<Outcome<CardView>> {
    for (let races = 0; races < RACES_MAX; races++) {
      const outcome = await this.#atDesk(config, {}, async function* (writer) {
        const { number, edits } = editsFor(yield* writer.board(), request);
        const { sha } = writer.boardRef;
        const tip = edits.length > 0 ? yield* writer.edit(sha, edits, actor) : sha;
        return tip && cardView(anyCard(yield* writer.board(tip), number));
      });
      if ("problem" in outcome) return outcome;
      if (outcome.value) return { value: outcome.value };
    }
    return { problem: problemData(boardBusy()) };
  }

  look(config: RepoConfig, inquiry: GitStateRequest, listing?: string): Promise<Outcome<GitState>> {
    const reuse = ({ id }: Listed): boolean => id === listing && !this.#pushed;
    return this.#atDesk(config, { reuse }, async function* (writer, id) {
      return { ...(yield* readGitState(writer, inquiry)), listing: id };
    });
  }

  texts(config: RepoConfig, blobs: readonly Oid[]): Promise<Outcome<string[]>> {
    return this.#atDesk(config, { reuse: () => true }, ({ repo }) =>
      repo.each("reading cards", blobs, (oid) => cardText(repo.objects, oid)),
    );
  }

  // A write needs no new listing: the host takes it only if the branch is still where that one had it.

  edit(
    config: RepoConfig,
    fence: Fence,
    sha: Oid,
    edits: readonly BoardEdit[],
    actor: string,
  ): Promise<Outcome<Oid | undefined>> {
    return this.#atDesk(config, { reuse: () => true, fence }, (writer) => writer.edit(sha, edits, actor));
  }

  integrate(config: RepoConfig, fence: Fence, integration: BranchMerge): Promise<Outcome<BranchMergeResult>> {
    return this.#atDesk(config, { reuse: () => true, fence }, (writer) => mergeBranch(writer, integration));
  }

  // For checkpoints.

  agent(config: RepoConfig, setting: CompactionSettings, agent: AgentRef): Promise<Outcome<AgentBranch>> {
    return this.#atDesk(config, {}, (writer) => readAgentBranch(writer, setting, agent));
  }

  agents(
    config: RepoConfig,
    setting: CompactionSettings,
    after: string,
    count: number,
  ): Promise<Outcome<AgentBranch[]>> {
    return this.#atDesk(config, {}, (writer) => readAgentBranches(writer, setting, after, count));
  }

  cutCompactor(config: RepoConfig, run: CompactionRun): Promise<Outcome<CompactorStart>> {
    return this.#atDesk(config, {}, (writer) => createCompactorBranch(writer, run));
  }

  land(
    config: RepoConfig,
    setting: CompactionSettings,
    run: CompactionRun,
  ): Promise<Outcome<CompactionLanding>> {
    return this.#atDesk(config, {}, (writer) => landCompaction(writer, setting, run));
  }

  override async forget(): Promise<void> {
    await super.forget();
    this.#listed = undefined;
    this.#fences.clear();
  }

  #atDesk<Result>(
    config: RepoConfig,
    { reuse, fence }: { reuse?: (listed: Listed) => boolean; fence?: Fence },
    work: (writer: RepoWriter, listing: string) => Work<Result>,
  ): Promise<Outcome<Result>> {
    if (fence) this.#fences.set(fence.phase, Math.max(fence.number, this.#fences.get(fence.phase) ?? 0));
    const remote = this.remote(config);
    const list = async (): Promise<Listed> => {
      if (this.#listed?.url !== remote.url || !reuse?.(this.#listed)) {
        this.#listed = { id: crypto.randomUUID(), url: remote.url, refs: await remote.list() };
        this.#pushed = false;
      }
      return this.#listed;
    };
    const beforePush = (): void => {
      if (fence && fence.number !== this.#fences.get(fence.phase)) throw fencedOut();
      this.#pushed = true;
    };
    return attemptAsync(
      () =>
        this.enqueue(crypto.randomUUID(), async function* ({ mirror, memo }) {
          const { id, refs } = await list();
          return yield* work(
            new RepoWriter(new RepoReader(mirror, remote, refs, memo), config, remote, beforePush),
            id,
          );
        }).result,
    );
  }
}

import { Board } from "../src/board/board.ts";
import type { BoardEdit } from "../src/board/edits.ts";
import { cardText, hasBoard } from "../src/board/load.ts";
import { boardBusy, RACES_MAX } from "../src/board/races.ts";
import { type CardRequest, editsFor, requireCard } from "../src/board/requests.ts";
import type { CardWithText } from "../src/board/view.ts";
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
import { asOwnPhase } from "../src/features/phase/alone.ts";
import type { GitState } from "../src/features/phase/git-state.ts";
import { type GitStateRequest, isOpen } from "../src/features/phase/git-state.ts";
import { readLog } from "../src/features/phase/log.ts";
import { type BranchMerge, type BranchMergeResult, mergeBranch } from "../src/features/phase/merge-branch.ts";
import { readGitState } from "../src/features/phase/read-git-state.ts";
import type { Oid } from "../src/git/object.ts";
import { digestOfListing } from "../src/git/remote/list-refs.ts";
import type { Listing } from "../src/git/remote/remote.ts";
import type { Work } from "../src/jobs/work.ts";
import { RepoReader } from "../src/repo/reader.ts";
import { RepoWriter } from "../src/repo/writer.ts";
import type { CompactionRun } from "../src/runs/run.ts";
import { weakenedTests } from "../src/runs/weakened-tests.ts";
import type { RepoConfig } from "../src/settings/repo-config.ts";
import { MirrorObject } from "./base/mirror-object.ts";
import { checkFence, type Fence } from "./stores/fences.ts";

export interface WriteMirrorBinding {
  /** `WriteMirror` is deployed under the name `Workbench`. */
  readonly WORKBENCH: DurableObjectNamespace<WriteMirror>;
}

/** The part of `Mirror` that this object calls. */
interface BoardFinderBinding {
  readonly MIRROR: {
    getByName(repository: string): {
      hasBoard(config: RepoConfig, sha: Oid, mayStartCopy: boolean): Promise<boolean | undefined>;
    };
  };
}

export interface PhaseList {
  /** The id of the listing of refs from which the board was read. */
  readonly listingId: string;
  /** Changes whenever a branch moves. */
  readonly refsDigest: string;
  /** A phase is `active` when a beat may have something to do for it. */
  readonly phases: readonly { readonly number: string; readonly active: boolean }[];
}

interface LastListing {
  readonly id: string;
  readonly url: string;
  readonly refs: Listing;
  pushedSince: boolean;
}

interface WriterOptions {
  /** Says whether the last listing of refs will do. Without it, the refs are listed afresh. */
  readonly reuse?: (last: LastListing) => boolean;
  readonly fence?: Fence;
}

/**
 * The copy of one repository through which the board and the branches of phases and agents are read and written.
 * It is apart from `Mirror`, so that no portfolio delays a beat.
 */
export class WriteMirror extends MirrorObject<BoardFinderBinding> {
  #lastListing: LastListing | undefined;
  /** Each phase's highest fencing number. Jobs do not outlive this instance, so these need not be stored. */
  readonly #fences = new Map<string, number>();

  // The board.

  board(config: RepoConfig): Promise<BoardView> {
    const readBoard = (writer: RepoWriter) => this.#readBoard(writer);
    return this.#withWriter(config, {}, async function* (writer) {
      return boardView(yield* readBoard(writer));
    });
  }

  card(config: RepoConfig, number: string): Promise<CardWithText> {
    return this.#withWriter(config, {}, async function* (writer) {
      const { repo } = writer;
      const card = requireCard(yield* writer.board(), number);
      const text = yield* repo.runOne("reading cards", () => cardText(repo.objects, card.oid));
      return { ...cardView(card), text, blobSha: card.oid };
    });
  }

  /** Creates, edits or moves a card. If the push loses a race, the board is read and the request decided again. */
  async changeCard(config: RepoConfig, request: CardRequest, actor: string): Promise<CardView> {
    for (let races = 0; races < RACES_MAX; races++) {
      const card = await this.#withWriter(config, {}, async function* (writer) {
        const { number, edits } = editsFor(yield* writer.board(), request);
        const { sha } = writer.boardRef;
        const tip = edits.length > 0 ? yield* writer.edit(sha, edits, actor) : sha;
        return tip ? cardView(requireCard(yield* writer.board(tip), number)) : undefined;
      });
      if (card) return card;
    }
    throw boardBusy();
  }

  // Phases.

  phases(config: RepoConfig): Promise<PhaseList> {
    const readBoard = (writer: RepoWriter) => this.#readBoard(writer);
    return this.#withWriter(config, {}, async function* (writer, listingId) {
      const phases = (yield* readBoard(writer)).cards
        .map((card) => (card.ownLog ? asOwnPhase(card) : card))
        .flatMap((card) =>
          card.phase
            ? { number: card.number, active: isOpen(card) && readLog(card.phase.log).state !== "idle" }
            : [],
        );
      return { listingId, refsDigest: digestOfListing(writer.repo.listing), phases };
    });
  }

  /** Reuses the listing of refs whose id is `listingId`, unless there has been a push or a newer listing since. */
  gitState(config: RepoConfig, request: GitStateRequest, listingId?: string): Promise<GitState> {
    const reuse = ({ id, pushedSince }: LastListing): boolean => id === listingId && !pushedSince;
    return this.#withWriter(config, { reuse }, async function* (writer, id) {
      return { ...(yield* readGitState(writer, request)), listingId: id };
    });
  }

  cardTexts(config: RepoConfig, blobs: readonly Oid[]): Promise<string[]> {
    return this.#withWriter(config, { reuse: () => true }, ({ repo }) =>
      repo.runEach("reading cards", blobs, (oid) => cardText(repo.objects, oid)),
    );
  }

  // The next two need no fresh listing, because the host takes a push only if the branch is still where it was listed.

  /** Returns whether the edits were pushed, which they are only if the board is still at `sha`. */
  editBoard(
    config: RepoConfig,
    fence: Fence,
    sha: Oid,
    edits: readonly BoardEdit[],
    actor: string,
  ): Promise<boolean> {
    return this.#withWriter(config, { reuse: () => true, fence }, async function* (writer) {
      return (yield* writer.edit(sha, edits, actor)) !== undefined;
    });
  }

  mergeBranch(config: RepoConfig, fence: Fence, merge: BranchMerge): Promise<BranchMergeResult> {
    return this.#withWriter(config, { reuse: () => true, fence }, (writer) => mergeBranch(writer, merge));
  }

  /** Says what a repair did to the tests and to CI's configuration, from `start` to the tip of its branch. */
  weakenedTests(config: RepoConfig, branch: string, start: Oid, merged: Oid): Promise<string[]> {
    return this.#withWriter(config, { reuse: () => true }, async function* (writer) {
      const { repo } = writer;
      const tip = writer.tipOf(branch) ?? merged;
      yield* repo.fetchHistory([tip, merged]);
      return yield* repo.runOne("reading tests", () => weakenedTests(repo, start, tip, merged));
    });
  }

  // Checkpoints.

  agentBranch(config: RepoConfig, settings: CompactionSettings, agent: AgentRef): Promise<AgentBranch> {
    return this.#withWriter(config, {}, (writer) => readAgentBranch(writer, settings, agent));
  }

  agentBranches(
    config: RepoConfig,
    settings: CompactionSettings,
    after: string,
    count: number,
  ): Promise<AgentBranch[]> {
    return this.#withWriter(config, {}, (writer) => readAgentBranches(writer, settings, after, count));
  }

  createCompactorBranch(config: RepoConfig, run: CompactionRun): Promise<CompactorStart> {
    return this.#withWriter(config, {}, (writer) => createCompactorBranch(writer, run));
  }

  landCompaction(
    config: RepoConfig,
    settings: CompactionSettings,
    run: CompactionRun,
  ): Promise<CompactionLanding> {
    return this.#withWriter(config, {}, (writer) => landCompaction(writer, settings, run));
  }

  override async forget(): Promise<void> {
    await super.forget();
    this.#lastListing = undefined;
    this.#fences.clear();
  }

  /**
   * Reads the board. A repository that has none needs no second copy, so this object then drops its own, and from then
   * on asks `Mirror` whether a push has added a board.
   */
  async *#readBoard(writer: RepoWriter): Work<Board> {
    const { config, boardRef, repo } = writer;
    if (config.hasCompaction) return yield* writer.board();
    const place = `${boardRef.sha} ${config.boardDir}`;
    const boardless = this.hasCopy ? undefined : this.readKept<string>("boardless");
    let found = boardless === place ? false : undefined;
    if (found === undefined && !this.hasCopy)
      found = await this.env.MIRROR.getByName(config.repository).hasBoard(config, boardRef.sha, !!boardless);
    if (found !== false) {
      const board = yield* writer.board();
      if (hasBoard(repo.objects, repo.objects.commit(boardRef.sha).tree, config.boardDir)) return board;
      this.dropCopy();
    }
    if (boardless !== place) this.keep("boardless", place);
    return new Board(config.boardDir, [], []);
  }

  /** Queues `work` as a job of its own. It is given a writer, and the id of the listing of refs that the writer sees. */
  #withWriter<Result>(
    config: RepoConfig,
    { reuse, fence }: WriterOptions,
    work: (writer: RepoWriter, listingId: string) => Work<Result>,
  ): Promise<Result> {
    if (fence) this.#fences.set(fence.phase, Math.max(fence.number, this.#fences.get(fence.phase) ?? 0));
    const remote = this.remote(config);
    const list = async (): Promise<LastListing> => {
      if (this.#lastListing?.url !== remote.url || !reuse?.(this.#lastListing))
        this.#lastListing = {
          id: crypto.randomUUID(),
          url: remote.url,
          refs: await remote.list(),
          pushedSince: false,
        };
      return this.#lastListing;
    };
    const beforePush = (): void => {
      if (fence) checkFence(fence, this.#fences.get(fence.phase));
      if (this.#lastListing) this.#lastListing.pushedSince = true;
    };
    return this.enqueue(crypto.randomUUID(), async function* ({ mirror, memo }) {
      const { id, refs } = await list();
      return yield* work(
        new RepoWriter(new RepoReader(mirror, remote, refs, memo), config, remote, beforePush),
        id,
      );
    }).result;
  }
}

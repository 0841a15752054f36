/**
 * Write access to one repository. It reads the board as of one listing of refs, and moves branches by
 * compare-and-swap.
 */

import type { Board } from "../board/board.ts";
import { type BoardEdit, commitEdits } from "../board/edits.ts";
import { loadBoard } from "../board/load.ts";
import { trainBranch } from "../git/branch-name.ts";
import { NO_BYTES } from "../git/bytes.ts";
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { writePack } from "../git/pack/write.ts";
import type { Listing } from "../git/remote/list-refs.ts";
import { BRANCH_PREFIX, type Remote } from "../git/remote/remote.ts";
import type { Work } from "../jobs/work.ts";
import type { RepoConfig } from "../settings/repo-config.ts";
import { Problem } from "../util/problem.ts";
import { findBase } from "./base.ts";
import { pushRejected, type RefusedPush } from "./push-remedy.ts";
import type { RepoReader } from "./reader.ts";

const RUNNER_WORKFLOW = "branchyard-runner.yml";

/** `raced` means that the branch had moved since it was listed, so nothing was written. */
export type PushResult = "pushed" | "raced";

/** A branch, and the commit at its tip. */
export interface BranchTip {
  readonly name: string;
  readonly sha: Oid;
}

export class RepoWriter {
  readonly base: BranchTip;
  /** The board's branch. Until that branch exists, its commit is the base's. */
  readonly boardRef: BranchTip;

  constructor(
    readonly repo: RepoReader,
    readonly config: RepoConfig,
    private readonly remote: Remote,
    /** Called before each push is sent. It may throw to stop the push. */
    private readonly beforePush: () => void,
  ) {
    const [name, sha] = findBase(repo.listing, config.base);
    const boardBranch = config.boardBranch ?? name;
    this.base = { name, sha };
    this.boardRef = { name: boardBranch, sha: this.tipOf(boardBranch) ?? sha };
  }

  tipOf(branch: string): Oid | undefined {
    return this.repo.listing.branches.get(branch);
  }

  /** Returns the file name of the GitHub workflow that takes runs, if the base has it. */
  runnerWorkflow(): string | undefined {
    const { objects } = this.repo;
    return (
      objects.entry(objects.commit(this.base.sha).tree, `.github/workflows/${RUNNER_WORKFLOW}`) &&
      RUNNER_WORKFLOW
    );
  }

  async *board(sha = this.boardRef.sha): Work<Board> {
    const { repo } = this;
    yield* repo.fetchHistory([sha]);
    return yield* loadBoard(repo, repo.objects.commit(sha).tree, this.config.boardDir);
  }

  /**
   * Edits the board as it was at `sha`, in one push. Returns the new commit, or `undefined` if the board has
   * moved on.
   */
  async *edit(sha: Oid, edits: readonly BoardEdit[], actor: string): Work<Oid | undefined> {
    if (sha !== this.boardRef.sha) return undefined;
    const board = yield* this.board();
    const objects = this.repo.objects.scratch();
    const author = { name: actor, nowMs: Date.now() };
    const tip = yield* this.repo.runOne("writing cards", () =>
      commitEdits(objects, board, sha, edits, author),
    );
    return (await this.#push(this.boardRef.name, objects, tip, { purpose: "board" })) === "pushed"
      ? tip
      : undefined;
  }

  /** Moves the branch of a phase, a card or a train to `to`, which must descend from its tip. `objects` holds the new objects. */
  advance(branch: string, objects: Objects, to: Oid): Promise<PushResult> {
    if (branch !== this.base.name && branch !== this.boardRef.name)
      return this.#push(branch, objects, to, { purpose: "advance" });
    throw new Problem(
      409,
      "branch_reserved",
      `${branch} is the base or the board's branch, so it cannot take a card's work. Rename the card.`,
    );
  }

  /** Moves the base forward to a train's tested commit. Nothing else puts code on the base. */
  land(objects: Objects, to: Oid): Promise<PushResult> {
    return this.#push(this.base.name, objects, to, { purpose: "land" });
  }

  /** Force-pushes a branch, which nothing else does. The same atomic push saves its old tip as the ref `backup`. */
  async rewrite(branch: string, objects: Objects, to: Oid, backup: string): Promise<PushResult> {
    if ((await this.remote.pushCapabilities()).has("atomic"))
      return this.#push(branch, objects, to, { purpose: "rewrite", backup });
    const detail = `The git host takes no atomic pushes, so ${branch} cannot be rewritten together with its backup. Turn on receive.advertiseAtomic there.`;
    throw new Problem(502, "atomic_push_unsupported", detail);
  }

  async #push(
    branch: string,
    objects: Objects,
    to: Oid,
    { purpose, backup }: { purpose: RefusedPush["purpose"]; backup?: string },
  ): Promise<PushResult> {
    const from = this.tipOf(branch);
    const ref = BRANCH_PREFIX + branch;
    const updates = [{ ref, from, to }, ...(backup && from ? [{ ref: backup, to: from }] : [])];
    this.beforePush();
    const refusal = await this.remote.push(updates, writePack(objects, [...objects.writtenFor(to)]));
    if (!refusal) return "pushed";
    const { reason, moved } = refusal;
    // The host moved the branch but refused the backup, so the branch goes back to its old tip.
    if (from && moved.includes(ref))
      await this.remote.push([{ ref, from: to, to: from }], writePack(objects, []));
    // Each host words a lost race differently, so a new listing shows whether this was one.
    else if ((await this.remote.list()).branches.get(branch) !== from) return "raced";
    throw pushRejected({ branch, reason, purpose });
  }
}

/** Deletes a train's branch if it is still at `sha`. Nothing else deletes a branch. */
export async function deleteTrain(
  remote: Remote,
  { branches }: Listing,
  number: number,
  sha: Oid,
): Promise<void> {
  const branch = trainBranch(number);
  if (branches.get(branch) !== sha) return;
  const refusal = await remote.push([{ ref: BRANCH_PREFIX + branch, from: sha }], NO_BYTES);
  if (refusal && (await remote.list()).branches.get(branch) === sha)
    throw pushRejected({ branch, reason: refusal.reason, purpose: "advance" });
}

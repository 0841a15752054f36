/** A repository as phases work on it: its board read from one listing of refs, and its branches moved forward. */
import type { Board } from "../../board/board.ts";
import { commitEdits, type Edit } from "../../board/edits.ts";
import { loadBoard } from "../../board/load.ts";
import type { Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { writePack } from "../../git/pack/write.ts";
import type { Remote } from "../../git/remote/remote.ts";
import type { Source } from "../../portfolio/question.ts";
import { findBase } from "../../portfolio/survey/select.ts";
import type { Workshop } from "../../portfolio/workshop.ts";
import { Problem } from "../../problem.ts";
import type { Work } from "../../work.ts";
import type { Ref } from "../snapshot.ts";

/** `raced` when the branch was no longer where it was seen, so that nothing was written. */
export type Pushed = "pushed" | "raced";

export class Desk {
  readonly base: Ref;
  /** Until the board's branch exists, its cards are the base's. */
  readonly boardRef: Ref;

  constructor(
    readonly workshop: Workshop,
    readonly source: Source,
    private readonly remote: Remote,
    /** Hears of a push before it is sent, and may throw to stop it. */
    private readonly beforePush: () => void,
  ) {
    const [name, sha] = findBase(workshop.listing, source.base);
    const boardBranch = source.boardBranch ?? name;
    this.base = { name, sha };
    this.boardRef = { name: boardBranch, sha: this.tipOf(boardBranch) ?? sha };
  }

  tipOf(branch: string): Oid | undefined {
    return this.workshop.listing.branches.get(branch);
  }

  async *board(sha = this.boardRef.sha): Work<Board> {
    const { workshop } = this;
    yield* workshop.fetchHistory([sha]);
    return yield* loadBoard(workshop, workshop.objects.commit(sha).tree, this.source.boardDir);
  }

  /** Edits the board as it was at `sha`, in one push. Gives the new commit, unless the board has moved on. */
  async *edit(sha: Oid, edits: readonly Edit[], actor: string): Work<Oid | undefined> {
    if (sha !== this.boardRef.sha) return undefined;
    const board = yield* this.board();
    const objects = this.workshop.objects.scratch();
    const author = { name: actor, nowMs: Date.now() };
    const tip = yield* this.workshop.one("writing cards", () =>
      commitEdits(objects, board, sha, edits, author),
    );
    return (await this.#push(this.boardRef.name, objects, tip)) === "pushed" ? tip : undefined;
  }

  /** Moves a phase's or a card's branch to `to`, which descends from its tip. `objects` holds what is new. */
  advance(branch: string, objects: Objects, to: Oid): Promise<Pushed> {
    if (branch !== this.base.name && branch !== this.boardRef.name) return this.#push(branch, objects, to);
    throw new Problem(
      409,
      "branch_reserved",
      `${branch} is the base or the board's branch, so it cannot take a card's work. Rename the card.`,
    );
  }

  async #push(branch: string, objects: Objects, to: Oid): Promise<Pushed> {
    const from = this.tipOf(branch);
    this.beforePush();
    const reason = await this.remote.push(branch, from, to, writePack(objects, [...objects.writtenFor(to)]));
    if (reason === undefined) return "pushed";
    // Hosts word a lost race as they like, and the branch itself says whether it was one.
    if ((await this.remote.list()).branches.get(branch) !== from) return "raced";
    const remedy =
      branch === this.boardRef.name
        ? "If it is protected, set board.branch to a branch that the token may push to."
        : "Let the token push to phase/** and task/**.";
    throw new Problem(
      502,
      "push_rejected",
      `The git host refused a push to ${branch} with ${JSON.stringify(reason)}. ${remedy}`,
    );
  }
}

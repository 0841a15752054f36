/** Finds the board's card for each task or phase branch. */
import { loadBoard } from "../../board/load.ts";
import { phaseBranch, taskBranch } from "../../board/names.ts";
import type { Work } from "../../jobs/work.ts";
import { findBase } from "../../repo/base.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";

export interface BranchCard {
  readonly number: string;
  readonly title: string;
  readonly dependsOn: readonly string[];
  /**
   * Set when the card is a member of an open phase: one that has a branch, and is neither done nor archived.
   */
  readonly phaseBranch?: string;
  /** Whether the card is a phase that has not yet reached review. */
  readonly unfinishedPhase: boolean;
}

/** Returns the cards by branch name. The board is read only if some branch is named like a card's. */
export async function* cardsOf(
  repo: RepoReader,
  config: RepoConfig,
  heads: readonly BranchHead[],
): Work<Map<string, BranchCard>> {
  if (!heads.some(({ name }) => /^(task|phase)\//.test(name))) return new Map();
  const { listing } = repo;
  const sha = listing.branches.get(config.boardBranch ?? "") ?? findBase(listing, config.base)[1];
  yield* repo.fetchHistory([sha]);
  const { cards } = yield* loadBoard(repo, repo.objects.commit(sha).tree, config.boardDir);
  const open = cards.filter(
    (card) => card.stage !== "done" && card.stage !== "archive" && listing.branches.has(phaseBranch(card)),
  );
  const phaseBranches = new Map(
    open.flatMap((phase) => phase.members.map((member) => [member, phaseBranch(phase)])),
  );
  return new Map(
    cards.map((card) => {
      const { number, title, dependsOn, phase, stage } = card;
      const unfinishedPhase = Boolean(phase) && stage === "in-progress";
      return [
        phase ? phaseBranch(card) : taskBranch(card),
        { number, title, dependsOn, phaseBranch: phaseBranches.get(number), unfinishedPhase },
      ];
    }),
  );
}

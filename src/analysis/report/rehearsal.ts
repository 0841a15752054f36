import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import { MIB } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { conflictsOf } from "../base/base-status.ts";
import { shareCommits } from "../base/inputs-from-base.ts";
import { LandedMeaning, type LandingVerdict } from "../semantic/landed-meaning.ts";
import { TouchIndex } from "../touch-index.ts";
import { TrialMerges } from "../trial-merges.ts";
import { hold } from "./hold-reasons.ts";
import type { HeldBranch } from "./schema.ts";
import { listNames } from "./wording.ts";

/** How many bytes the trees of earlier steps may take up before they are dropped. */
const GARBAGE_BYTES_MAX = 4 * MIB;

/** Merges branches one onto another, in memory, as a person would land them. */
export class Rehearsal {
  /** The tree of the base with all the branches landed so far. */
  tree: Oid;
  readonly #trial: TrialMerges;
  readonly #textual = new TouchIndex<AnalyzedBranch>();
  readonly #meaning: LandedMeaning;
  #keptBytes = 0;

  constructor(
    private readonly repo: RepoReader,
    private readonly base: BranchHead,
  ) {
    this.tree = base.tree;
    this.#trial = new TrialMerges(repo, base);
    this.#meaning = new LandedMeaning(this.#trial);
  }

  /** Lands the branch on top of those before it. Returns the reason if it cannot land. */
  async *land(branch: AnalyzedBranch): Work<HeldBranch | undefined> {
    const [result] = yield* this.repo.runEachInSteps("rehearsing", [branch], () => this.#tryMerge(branch));
    if (!("tree" in result)) return result;
    this.tree = result.tree;
    this.#textual.add(branch, branch.footprint);
    this.#meaning.add(branch, result.verdict);
    const { objects } = this.#trial;
    if (objects.weight > this.#keptBytes + GARBAGE_BYTES_MAX) {
      objects.keepOnly(this.tree);
      this.#keptBytes = objects.weight;
    }
    return undefined;
  }

  *#tryMerge(branch: AnalyzedBranch): Steps<{ tree: Oid; verdict: LandingVerdict } | HeldBranch> {
    const { base, tree } = this;
    const overlapping = [...this.#textual.overlapping(branch.footprint)];
    // Only a branch that shares commits with this one can change their merge base.
    const sharingCommits = overlapping.filter((other) => shareCommits(other, branch));
    const merged = this.#trial.merge(
      { name: base.name, tree, commits: [base.sha, ...sharingCommits.map(({ sha }) => sha)] },
      branch,
    );
    const after = "After the branches before it";
    if (merged.result === "unknown") {
      return hold(
        branch,
        "unknown",
        `${after}, its merge cannot be decided at ${displayPath(merged.path)}: ${merged.why}.`,
        overlapping,
      );
    }
    if (merged.result === "conflict") {
      return hold(
        branch,
        "rehearsal_conflict",
        `${after}, it conflicts in ${listNames(conflictsOf(merged))}.`,
        overlapping,
      );
    }
    const verdict = yield* this.#meaning.judge(branch, tree, merged.tree);
    const { symbols, suspects } = verdict;
    if (symbols.length === 0) return { tree: merged.tree, verdict };
    return hold(
      branch,
      "rehearsal_conflict",
      `${after}, it merges cleanly, yet clashes over ${listNames(symbols)}.`,
      suspects,
    );
  }
}

import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import { MIB } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { conflictsOf } from "../base/base-status.ts";
import { shareCommits } from "../base/inputs-from-base.ts";
import { findClashes } from "../semantic/find-clashes.ts";
import { exposedFiles, scopeOfLanding } from "../semantic/search-scope.ts";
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
  readonly #semantic = new TouchIndex<AnalyzedBranch>();
  /** The files in which one landed branch has changed what the uses of another look up. */
  readonly #unsettled = new Set<string>();
  #keptBytes = 0;

  constructor(
    private readonly repo: RepoReader,
    private readonly base: BranchHead,
  ) {
    this.tree = base.tree;
    this.#trial = new TrialMerges(repo, base);
  }

  /** Lands the branch on top of those before it. Returns the reason if it cannot land. */
  async *land(branch: AnalyzedBranch): Work<HeldBranch | undefined> {
    const [result] = yield* this.repo.runEachInSteps("rehearsing", [branch], () => this.#tryMerge(branch));
    if (typeof result !== "string") return result;
    this.tree = result;
    for (const other of this.#semantic.overlapping(branch.summary)) {
      this.#unsettle(branch, other);
      this.#unsettle(other, branch);
    }
    this.#textual.add(branch, branch.footprint);
    this.#semantic.add(branch, branch.summary);
    const { objects } = this.#trial;
    if (objects.weight > this.#keptBytes + GARBAGE_BYTES_MAX) {
      objects.keepOnly(this.tree);
      this.#keptBytes = objects.weight;
    }
    return undefined;
  }

  #unsettle(user: AnalyzedBranch, other: AnalyzedBranch): void {
    const exposed = exposedFiles(user.summary, other.summary);
    // If the other has moved one of those files, the uses are now in one of its own.
    const isMoved = exposed.some((path) => !this.#trial.objects.entry(this.tree, path));
    const moved = isMoved ? other.summary.files.map(({ path }) => path) : [];
    for (const path of [...exposed, ...moved]) this.#unsettled.add(path);
  }

  *#tryMerge(branch: AnalyzedBranch): Steps<Oid | HeldBranch> {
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
    const suspects = [...this.#semantic.overlapping(branch.summary)];
    const symbols = suspects.length > 0 ? yield* this.#clashingSymbols(branch, merged.tree, suspects) : [];
    if (symbols.length === 0) return merged.tree;
    return hold(
      branch,
      "rehearsal_conflict",
      `${after}, it merges cleanly, yet clashes over ${listNames(symbols)}.`,
      suspects,
    );
  }

  /**
   * Checks the branch against all that has landed, because three branches can break what no two of them do.
   */
  #clashingSymbols(
    branch: AnalyzedBranch,
    merged: Oid,
    suspects: readonly AnalyzedBranch[],
  ): Steps<readonly string[]> {
    const { repo, base, tree } = this;
    const trial = this.#trial;
    const summaries = suspects.map(({ summary }) => summary);
    const unsettled = this.#unsettled;
    const key = `rehearsed ${base.sha} ${tree} ${branch.sha} ${merged} ${suspects.map(({ sha }) => sha)}`;
    return repo.memo.rememberInSteps(key, function* () {
      const { clashes } = yield* findClashes(
        trial,
        {
          left: { tree, head: tree },
          right: { tree: trial.after(branch).tree, head: branch.tree },
          merged,
        },
        scopeOfLanding(branch.summary, summaries, unsettled),
      );
      return clashes.map(({ symbol }) => symbol);
    });
  }
}

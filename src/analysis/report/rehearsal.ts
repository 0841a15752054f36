import type { Oid } from "../../git/object.ts";
import { displayPath } from "../../git/path.ts";
import type { Work } from "../../jobs/work.ts";
import { MIB } from "../../limits.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { conflictsOf } from "../base-status.ts";
import type { AnalyzedBranch } from "../branch.ts";
import { changeSetOf } from "../branch-semantics.ts";
import { TrialMerges } from "../landing.ts";
import { findClashes } from "../semantic/clashes.ts";
import { TouchIndex } from "../touch-index.ts";
import { hold } from "./holds.ts";
import { inWords } from "./phrases.ts";
import type { Held } from "./schema.ts";

/** How much may pile up in the trees of earlier steps before they are dropped. */
const LITTER_BYTES_MAX = 4 * MIB;

/** Merges branches one onto another, in memory, as a person would land them. */
export class Rehearsal {
  tree: Oid;
  readonly #landing: TrialMerges;
  readonly #textual = new TouchIndex<AnalyzedBranch>();
  readonly #semantic = new TouchIndex<AnalyzedBranch>();
  #keptBytes = 0;

  constructor(
    private readonly repo: RepoReader,
    private readonly base: BranchHead,
  ) {
    this.tree = base.tree;
    this.#landing = new TrialMerges(repo, base);
  }

  /** Lands the branch on what has landed so far, or says why it cannot. */
  async *land(branch: AnalyzedBranch): Work<Held | undefined> {
    const result = yield* this.repo.one("rehearsing", () => this.#try(branch));
    if (typeof result !== "string") return result;
    this.tree = result;
    this.#textual.add(branch, branch.footprint);
    this.#semantic.add(branch, branch.summary);
    const { objects } = this.#landing;
    if (objects.weight > this.#keptBytes + LITTER_BYTES_MAX) {
      objects.keepOnly(this.tree);
      this.#keptBytes = objects.weight;
    }
    return undefined;
  }

  #try(branch: AnalyzedBranch): Oid | Held {
    const { base, tree } = this;
    const met = [...this.#textual.meeting(branch.footprint)];
    // Only a branch that shares commits with this one can change their merge base.
    const kin = met.filter(({ roots }) => roots.some((root) => branch.roots.includes(root)));
    const merged = this.#landing.merge(
      { name: base.name, tree, commits: [base.sha, ...kin.map(({ sha }) => sha)] },
      branch,
    );
    const after = "After the branches before it";
    if (merged.result === "unknown") {
      return hold(
        branch,
        "unknown",
        `${after}, its merge cannot be decided at ${displayPath(merged.path)}: ${merged.why}.`,
        met,
      );
    }
    if (merged.result === "conflict") {
      return hold(
        branch,
        "rehearsal_conflict",
        `${after}, it conflicts in ${inWords(conflictsOf(merged))}.`,
        met,
      );
    }
    const suspects = [...this.#semantic.meeting(branch.summary)];
    const symbols = suspects.length > 0 ? this.#clashingSymbols(branch, merged.tree) : [];
    if (symbols.length === 0) return merged.tree;
    return hold(
      branch,
      "rehearsal_conflict",
      `${after}, it merges cleanly, yet clashes over ${inWords(symbols)}.`,
      suspects,
    );
  }

  /** Three branches can break together what no two of them do. */
  #clashingSymbols(branch: AnalyzedBranch, merged: Oid): readonly string[] {
    const { repo, base, tree } = this;
    return repo.memo.remember(`rehearsed ${base.sha} ${tree} ${branch.sha} ${merged}`, () => {
      const { clashes } = findClashes(this.#landing, {
        left: { tree, head: tree },
        right: { tree: this.#landing.after(branch).tree, head: branch.tree },
        merged,
        words: changeSetOf(repo, base, branch).words,
      });
      return clashes.map(({ symbol }) => symbol);
    });
  }
}

/**
 * Checks each branch of a rehearsal against all that have landed before it, because three branches can break what no two
 * of them do. One may add a call, a second lead it to another function, and a third change that function.
 */
import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { shortDigest } from "../../util/hash.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { TouchIndex } from "../touch-index.ts";
import type { TrialMerges } from "../trial-merges.ts";
import { openTree } from "./context.ts";
import { findClashes } from "./find-clashes.ts";
import { UseJudgements } from "./judged-uses.ts";
import { exposedFiles, scopeOfLanding } from "./search-scope.ts";

/** What would come of landing one more branch. */
export interface LandingVerdict {
  /** The landed branches that it meets. */
  readonly suspects: readonly AnalyzedBranch[];
  /** The names over which it clashes with them. */
  readonly symbols: readonly string[];
  /** The files in which one branch would have changed what another's uses look up, so that no change set tells that any more. */
  readonly unsettled: ReadonlySet<string>;
  /** Hashes of what those uses would look up. */
  readonly lookups: readonly number[];
}

export class LandedMeaning {
  readonly #landed = new TouchIndex<AnalyzedBranch>();
  #unsettled: ReadonlySet<string> = new Set();

  constructor(private readonly trial: TrialMerges) {}

  /** `tree` holds all that has landed, and `merged` the branch as well. */
  *judge(branch: AnalyzedBranch, tree: Oid, merged: Oid): Steps<LandingVerdict> {
    const { trial } = this;
    const suspects = [...this.#landed.overlapping(branch.summary)];
    const before = this.#unsettled;
    if (suspects.length === 0) return { suspects, symbols: [], unsettled: before, lookups: [] };
    const met = suspects.flatMap((other) => [
      ...this.#filesMet(branch, other, merged),
      ...this.#filesMet(other, branch, merged),
    ]);
    const unsettled = new Set([...before, ...met]);
    const inputs = [trial.base.sha, tree, branch.sha, merged, suspects.map(({ sha }) => sha), [...unsettled]];
    const found = yield* trial.memo.rememberInSteps(`rehearsed ${shortDigest(inputs)}`, function* () {
      const right = { tree: trial.after(branch).tree, head: branch.tree };
      const summaries = suspects.map(({ summary }) => summary);
      const scope = scopeOfLanding(branch.summary, summaries, before);
      const { clashes } = yield* findClashes(trial, { left: { tree, head: tree }, right, merged }, scope);
      return {
        symbols: clashes.map(({ symbol }) => symbol),
        lookups: clashes.length > 0 ? [] : lookupsOfNewUses(trial, merged, unsettled),
      };
    });
    return { suspects, unsettled, ...found };
  }

  add(branch: AnalyzedBranch, { unsettled, lookups }: LandingVerdict): void {
    const { disturbs, relies } = branch.summary;
    this.#landed.add(branch, { disturbs, relies: [...relies, ...lookups] });
    this.#unsettled = unsettled;
  }

  /** Returns the files of the merge that hold those uses of `user` which `other` disturbs. */
  #filesMet(user: AnalyzedBranch, other: AnalyzedBranch, merged: Oid): string[] {
    const exposed = exposedFiles(user.summary, other.summary);
    // If the other has moved one of those files, the uses are now in one of its own.
    const isMoved = exposed.some((path) => !this.trial.objects.entry(merged, path));
    return isMoved ? [...exposed, ...other.summary.files.map(({ path }) => path)] : exposed;
  }
}

function lookupsOfNewUses(trial: TrialMerges, merged: Oid, paths: Iterable<string>): number[] {
  const [base, files] = [trial.base.tree, merged].map((root) => openTree(trial, root));
  const [resolver, judgements] = [new NameResolver(files), new UseJudgements()];
  const lookups = mapAll(paths, (path) => [
    ...judgements.judge(resolver, path, files.changesSince(base, path)?.uses ?? []).lookups,
  ]);
  return [...new Set(lookups.flat())];
}

/**
 * Checks each branch of a rehearsal against all that have landed before it, because three branches can break what no two
 * of them do. One may add a call, a second lead it to another function, and a third change that function.
 */
import { mapAll } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import type { Use } from "../../symbols/facts.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { addToGroup } from "../../util/collections.ts";
import { shortDigest } from "../../util/hash.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { TouchIndex } from "../touch-index.ts";
import type { TrialMerges } from "../trial-merges.ts";
import { openTree } from "./context.ts";
import { findClashes } from "./find-clashes.ts";
import { UseJudgements } from "./judged-uses.ts";
import { scopeOfLanding } from "./search-scope.ts";

/** Uses that were judged anew at a landing. The change sets of their branches may no longer tell what they rely on. */
interface RejudgedUses {
  readonly paths: readonly string[];
  /** Hashes of what they look up now. */
  readonly lookups: readonly number[];
}

/** What would come of landing one more branch. */
export interface LandingVerdict {
  /** The landed branches that it meets. */
  readonly suspects: readonly AnalyzedBranch[];
  /** The names over which it clashes with them. */
  readonly symbols: readonly string[];
  readonly rejudged?: RejudgedUses;
}

export class LandedMeaning {
  readonly #landed = new TouchIndex<AnalyzedBranch>();
  readonly #rejudged = new TouchIndex<{ branch: AnalyzedBranch; paths: readonly string[] }>();

  constructor(private readonly trial: TrialMerges) {}

  /** `tree` holds all that has landed, and `merged` the branch as well. */
  *judge(branch: AnalyzedBranch, tree: Oid, merged: Oid): Steps<LandingVerdict> {
    const { trial } = this;
    const disturbed = [...this.#rejudged.overlapping(branch.summary)];
    const suspects = [
      ...new Set([...this.#landed.overlapping(branch.summary), ...disturbed.map((one) => one.branch)]),
    ];
    if (suspects.length === 0) return { suspects, symbols: [] };
    const exposed = disturbed.flatMap(({ paths }) => paths);
    const inputs = [trial.base.sha, tree, branch.sha, merged, suspects.map(({ sha }) => sha), exposed];
    const found = yield* trial.memo.rememberInSteps(`rehearsed ${shortDigest(inputs)}`, function* () {
      const right = { tree: trial.after(branch).tree, head: branch.tree };
      const judged = new Map<string, Use[]>();
      const scope = scopeOfLanding(
        branch.summary,
        suspects.map(({ summary }) => summary),
        exposed,
        (path, use) => addToGroup(judged, path, use),
      );
      const { clashes } = yield* findClashes(trial, { left: { tree, head: tree }, right, merged }, scope);
      return {
        symbols: clashes.map(({ symbol }) => symbol),
        rejudged:
          clashes.length > 0 ? undefined : lookupsOf(judged, new NameResolver(openTree(trial, merged))),
      };
    });
    return { suspects, ...found };
  }

  add(branch: AnalyzedBranch, { rejudged }: LandingVerdict): void {
    this.#landed.add(branch, branch.summary);
    if (rejudged)
      this.#rejudged.add({ branch, paths: rejudged.paths }, { disturbs: [], relies: rejudged.lookups });
  }
}

function lookupsOf(judged: ReadonlyMap<string, readonly Use[]>, tree: NameResolver): RejudgedUses {
  const judgements = new UseJudgements();
  const lookups = mapAll(judged, ([path, uses]) => [...judgements.judge(tree, path, uses).lookups]);
  return { paths: [...judged.keys()], lookups: [...new Set(lookups.flat())] };
}

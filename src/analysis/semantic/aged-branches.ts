/**
 * A branch that conflicts with the base is *aged*. Its change set was read in an older tree, where names may lead elsewhere,
 * and its pairs are judged on the base, with its own versions of the files that conflict.
 */

import { mapAll } from "../../git/errors.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import type { FileFacts } from "../../symbols/facts.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import type { Steps } from "../../util/steps.ts";
import type { AnalyzedBranch } from "../analyzed-branch.ts";
import { TrialMerges } from "../trial-merges.ts";
import { rememberAcrossMoves } from "./base-moves.ts";
import type { ChangeSummary } from "./change-set.ts";
import { openTree, type SemanticContext } from "./context.ts";
import { readChangeSet } from "./read-change-set.ts";

/**
 * Returns the summary of what any branch does to the base. An aged one is read again for that, once for all its pairs. It
 * has no summary if that meets a file which cannot be read, and which its change set does not already name.
 */
export function* summaryOnBase(
  repo: RepoReader,
  base: BranchHead,
  branch: AnalyzedBranch,
): Steps<ChangeSummary | undefined> {
  if (branch.merge === "clean") return branch.summary;
  const summary = yield* rememberAcrossMoves(repo, base, `on base ${branch.inputsFromBase}`, function* (log) {
    const trial = new TrialMerges(repo, base, log);
    const since = (path: string): SourceTree | undefined => startOfOwnWork(trial, branch, path);
    const span = [base.tree, trial.after(branch).tree] as const;
    return (yield* readChangeSet(trial, span, branch.tree, true, { since })).summary;
  });
  const named = new Set(branch.summary.gaps.map(({ path }) => path));
  return summary.gaps.every(({ path }) => named.has(path)) ? summary : undefined;
}

/**
 * A file that conflicts differs from the base also by all that the base has gained. So its new uses are those since the merge
 * base, whose tree this returns, unless the branch has given the older uses another meaning by changing an import.
 */
export function startOfOwnWork(
  context: SemanticContext,
  { conflicts, span }: AnalyzedBranch,
  path: string,
): SourceTree | undefined {
  if (!conflicts.includes(path)) return undefined;
  const [had, has] = mapAll(span, (root) => importsOf(openTree(context, root).facts(path)));
  return [...had].every(([name, source]) => (has.get(name) ?? source) === source)
    ? openTree(context, span[0])
    : undefined;
}

/** Returns where each name of a file comes from. The star imports together stand under the empty name. */
function importsOf(facts: FileFacts | null | undefined): Map<string, string> {
  const sources = new Map([["", (facts?.stars ?? []).map(({ module }) => module).join("\n")]]);
  for (const { name, alias } of facts?.declarations ?? [])
    if (alias || !sources.has(name)) sources.set(name, alias ? `${alias.module}\n${alias.name}` : "");
  return sources;
}

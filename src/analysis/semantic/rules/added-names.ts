/** Keeps the rules silent about a name that a use lacks, where another file adds that name to its module or type. */
import { mapAll } from "../../../git/errors.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { NameResolver } from "../../../symbols/name-resolver.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import type { Cause } from "../causes/cause.ts";
import type { MergeTrees, SideName } from "../merge-trees.ts";

/** `after` is the verdict in the merge on a use that the side `user` has in the file at `path`. */
export function isAddedElsewhere(
  trees: MergeTrees,
  user: SideName,
  path: string,
  after: UseVerdict,
  { kind }: Cause,
): boolean {
  const language = sourceAt(path)?.language;
  const isLacking =
    after.fault?.is === "undeclared" || (after.fault?.is === "refused" && after.fault.lacking);
  if (!language?.addsLackingName || !isLacking) return false;
  // What cannot be read here excuses nothing, and must not make the evidence unknown.
  const merged = new NameResolver(trees.merged.files.fork());
  // A name that was removed can only have moved to a changed file. A value's new type may have been added to long ago.
  const paths = kind === "signature_changed" ? merged.files.allFiles() : trees.changedSince(user);
  const sources = paths.filter((other) => sourceAt(other)?.language === language).slice(0, BRANCH_FILES_MAX);
  return mapAll(sources, (other) => language.addsLackingName?.(merged, other, after)).includes(true);
}

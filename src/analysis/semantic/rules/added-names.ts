/** Keeps the rules silent about a name that a use lacks, where another file adds that name to its module or type. */
import { mapAll } from "../../../git/errors.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { NameResolver } from "../../../symbols/name-resolver.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { lackingName, type UseVerdict } from "../../../symbols/verdict.ts";

/** `verdict` is that on a use in the file at `path`. `suspects` lists the files to search, which by default are all. */
export function isAddedElsewhere(
  files: SourceTree,
  path: string,
  verdict: UseVerdict,
  suspects = (): string[] => files.allFiles(),
): boolean {
  const language = sourceAt(path)?.language;
  if (!language?.addsLackingName || lackingName(verdict) === undefined) return false;
  // What cannot be read here excuses nothing, and must not make the evidence unknown.
  const tree = new NameResolver(files.fork());
  const sources = suspects().filter((other) => sourceAt(other)?.language === language);
  return mapAll(sources.slice(0, BRANCH_FILES_MAX), (other) =>
    language.addsLackingName?.(tree, other, verdict),
  ).includes(true);
}

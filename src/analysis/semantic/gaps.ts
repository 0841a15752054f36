/** Gaps are the files that the semantic rules needed and could not read. They make the evidence `unknown`. */
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";

/** How many gaps are named for one branch or one merge. */
export const GAPS_MAX = 100;

/** The path of a gap that is about a whole change, and not about one file. */
export const WHOLE_CHANGE = ".";

export interface EvidenceGap {
  readonly path: string;
  readonly why: string;
}

/** Returns the files that could not be read in these trees, each named once. */
export function gapsIn(...trees: readonly SourceTree[]): EvidenceGap[] {
  const reasons = new Map(trees.flatMap(({ unreadable }) => [...unreadable]));
  return [...reasons].map(([path, why]) => ({ path, why }));
}

export function tooManyFiles(who: string): EvidenceGap {
  const why = `${who} changes more than ${BRANCH_FILES_MAX.toLocaleString("en")} files`;
  return { path: WHOLE_CHANGE, why };
}

/** Gaps are the files that the semantic rules needed and could not read. They make the evidence `unknown`. */
import { BRANCH_FILES_MAX } from "../../limits.ts";
import { LANGUAGES, languageNameAt } from "../../symbols/languages/registry.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";

const GAPS_MAX = 100;

export interface EvidenceGap {
  readonly path: string;
  readonly why: string;
  /** The name of the file's language, or empty when the file is not source. */
  readonly language: string;
}

/** Returns the files that could not be read in these trees, each named once. */
export function gapsIn(...trees: readonly SourceTree[]): EvidenceGap[] {
  const reasons = new Map(trees.flatMap(({ unreadable }) => [...unreadable]));
  return [...reasons].map(([path, why]) => {
    const configured = LANGUAGES.find((language) => language.configReader(path));
    return { path, why, language: configured?.name ?? languageNameAt(path, false) ?? "" };
  });
}

/** Returns a gap for every language, because nothing is known about a change that is too large to read. */
export function tooManyFiles(who: string): EvidenceGap[] {
  const why = `${who} changes more than ${BRANCH_FILES_MAX.toLocaleString("en")} files`;
  return LANGUAGES.map(({ name }) => ({ path: ".", why, language: name }));
}

/** Keeps the first `GAPS_MAX` gaps, and after those the first gap of each further language. */
export function limitGaps(gaps: readonly EvidenceGap[]): EvidenceGap[] {
  const seen = new Set<string>();
  return gaps.filter(({ language }, index) => {
    const isNew = !seen.has(language);
    seen.add(language);
    return isNew || index < GAPS_MAX;
  });
}

import { BRANCH_FILES_MAX } from "../../limits.ts";
import { LANGUAGES, languageNameAt } from "../../symbols/languages.ts";
import type { SourceTree } from "../../symbols/snapshot.ts";
import type { Gap } from "./types.ts";

/** The files that an answer needed and could not read, each named once. */
export function gapsIn(...snapshots: readonly SourceTree[]): Gap[] {
  const reasons = new Map(snapshots.flatMap(({ unreadable }) => [...unreadable]));
  return [...reasons].map(([path, why]) => {
    const steered = LANGUAGES.find((language) => language.configReader(path));
    return { path, why, language: steered?.name ?? languageNameAt(path, false) ?? "" };
  });
}

/** Nothing is known of any language in a change that is too large to read. */
export function tooManyFiles(who: string): Gap[] {
  const why = `${who} changes more than ${BRANCH_FILES_MAX.toLocaleString("en")} files`;
  return LANGUAGES.map(({ name }) => ({ path: ".", why, language: name }));
}

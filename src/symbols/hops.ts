import type { Declaration } from "./facts.ts";
import type { FileTree } from "./languages/language.ts";
import { declarationsAt, type Hop } from "./resolution.ts";

/** Returns the declarations that a tree has where a lookup went through. */
export function declarationsIn(files: FileTree, hop: Hop): Declaration[] {
  const facts = files.facts(hop.path);
  return facts ? declarationsAt(facts, hop) : [];
}

/** Whether a tree has the file, declaration or star import that a lookup went through. */
export function hasHop(files: FileTree, hop: Hop): boolean {
  if (!hop.name) return files.entry(hop.path) !== undefined;
  const facts = files.facts(hop.path);
  if (!facts) return false;
  return hop.star === undefined
    ? declarationsAt(facts, hop).length > 0
    : facts.stars.some(({ module }) => module === hop.star);
}

/** Whether a lookup has met no declaration, but at most star imports. */
export function areOnlyStars(hops: readonly Hop[]): boolean {
  return hops.every(({ star }) => star !== undefined);
}

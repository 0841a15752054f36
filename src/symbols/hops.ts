import type { FileTree } from "./languages/language.ts";
import { declarationsAt, type Hop } from "./resolution.ts";

/** Whether a tree has the file, declaration or star import that a lookup went through. */
export function hasHop(files: FileTree, hop: Hop): boolean {
  if (!hop.name) return files.entry(hop.path) !== undefined;
  const facts = files.facts(hop.path);
  if (!facts) return false;
  return hop.star === undefined
    ? declarationsAt(facts, hop).length > 0
    : facts.stars.some(({ module }) => module === hop.star);
}

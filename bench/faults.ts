/**
 * Judges every use in projects that build, and lists those that the rules refuse. Each is either code that no compiler
 * checks, or a mistake of the rules that could become a false finding.
 */
import { join } from "node:path";
import { wordingOf } from "../src/analysis/semantic/causes/cause-of-fault.ts";
import { withoutVendored } from "../src/analysis/semantic/vendored.ts";
import { Memo } from "../src/cache/memo.ts";
import { EMPTY_TREE } from "../src/git/object.ts";
import { Objects } from "../src/git/objects.ts";
import { Mode, type TreeEntry } from "../src/git/tree.ts";
import { diffTrees } from "../src/git/tree-diff.ts";
import { editTree } from "../src/git/tree-edit.ts";
import { siteLine } from "../src/symbols/facts.ts";
import { judgeUse } from "../src/symbols/judge-use.ts";
import { isConfig, sourceAt } from "../src/symbols/languages/registry.ts";
import { NameResolver } from "../src/symbols/name-resolver.ts";
import { SourceTree } from "../src/symbols/source-tree.ts";
import { lackingName, type UseVerdict } from "../src/symbols/verdict.ts";
import { getOrInsert } from "../src/util/collections.ts";
import { filesOf, printSourceTable } from "./project-files.ts";

export function measureFaults(projects: readonly string[]): void {
  printSourceTable(projects.flatMap(measureProject));
}

function measureProject(project: string): Record<string, string | number>[] {
  const files = treeOf(project);
  const resolver = new NameResolver(files);
  const tallies = new Map<string, { Uses: number; Refused: number }>();
  for (const { path } of withoutVendored(diffTrees(files.objects, EMPTY_TREE, files.root))) {
    const language = sourceAt(path)?.language.name;
    if (!language) continue;
    const tally = getOrInsert(tallies, language, () => ({ Uses: 0, Refused: 0 }));
    for (const use of files.wholeFacts(path)?.uses ?? []) {
      const reason = reasonOf(judgeUse(resolver, path, use));
      tally.Uses++;
      if (!reason) continue;
      tally.Refused++;
      console.log(`${join(project, path)}:${siteLine(use.sites[0])}: ${reason}`);
    }
  }
  return [...tallies].map(([Language, tally]) => ({ Project: project, Language, ...tally }));
}

function treeOf(project: string): SourceTree {
  const objects = new Objects({ has: () => false, read: () => undefined });
  const entries = [...filesOf(project, (path) => sourceAt(path) || isConfig(path))].map(
    ([path, bytes]): [string, TreeEntry] => [path, { mode: Mode.file, oid: objects.write("blob", bytes) }],
  );
  return new SourceTree(objects, new Memo(), editTree(objects, EMPTY_TREE, entries));
}

/** Names from outside the repository, and methods that are guessed by their names, are expected not to resolve. */
function reasonOf(verdict: UseVerdict): string | undefined {
  const { fault, hops, guessed } = verdict;
  if (!fault || guessed || fault.is === "nowhere" || fault.is === "doubtful") return undefined;
  if (fault.is === "undeclared")
    return hops.length > 0 ? `${lackingName(verdict)} is not declared` : undefined;
  if (fault.is === "mistyped") return wordingOf(fault.mismatch).misuse;
  if ("lacking" in fault && typeof fault.lacking === "object") return `lacks ${fault.lacking.member}`;
  return "misuse" in fault ? fault.misuse : "does not fit its declaration";
}

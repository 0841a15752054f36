/**
 * The faults that one tree has, whatever caused them. Most are harmless, such as the use of a global that the
 * repository does not declare. A fault becomes a finding only when a rule can explain it as a clash.
 */

import { mapAll } from "../../git/errors.ts";
import { basename } from "../../git/path.ts";
import { type Use, useIdentity } from "../../symbols/facts.ts";
import { judgeUse } from "../../symbols/judge-use.ts";
import { keyReaderAt, sourceAt } from "../../symbols/languages/registry.ts";
import { NameResolver, scopeOf } from "../../symbols/name-resolver.ts";
import { displayName } from "../../symbols/reference.ts";
import { declarationsNamed } from "../../symbols/resolution.ts";
import type { SourceTree } from "../../symbols/source-tree.ts";
import type { UseVerdict } from "../../symbols/verdict.ts";
import type { Fault } from "./fault.ts";
import { SIDES } from "./merge-trees.ts";
import { isAddedElsewhere } from "./rules/added-names.ts";
import { findBrokenUse } from "./rules/broken-uses.ts";
import {
  findDuplicatesAcrossFiles,
  findDuplicatesInFile,
  repeatsAt,
  rivalsAt,
} from "./rules/duplicate-definitions.ts";
import { lockFaults } from "./rules/lock-mismatches.ts";
import { migrationFaults } from "./rules/migration-clashes.ts";
import { protobufFaults } from "./rules/protobuf-clashes.ts";
import { numberFaults } from "./rules/sequence-clashes.ts";
import { findUnusedNames } from "./rules/unused-names.ts";

/** With `since`, the uses and inner repeats that the file had in that older tree may be passed over. */
export function faultsAt(tree: NameResolver, path: string, since?: SourceTree): Fault[] {
  const older = sourceAt(path)?.extractor.partial && since;
  const usesIn = ({ files }: NameResolver, at: string): readonly Use[] =>
    (older ? files.changesSince(older, at) : files.wholeFacts(at))?.uses ?? [];
  const uses = usesIn(tree, path);
  const facts = tree.files.facts(path);
  // A lock file is long and changes often, and its own tool rewrites it.
  const isLock = /\block\b/.test(basename(path)) && !facts;
  const changes = older && tree.files.changesSince(older, path);
  const isClear = older && !changes?.hasRepeats && !facts?.repeats.length;
  const unused = older && !changes?.gainsUnused ? [] : (tree.files.wholeFacts(path)?.unused ?? []);
  const repeats = isLock || isClear ? [] : (repeatsAt(tree, path) ?? []);
  const shared = sourceAt(path)?.language.folderScope ? (facts?.declarations ?? []) : [];
  const suspects = [
    ...repeats.map(({ name }) => repeatedName(name)),
    ...unused.map(({ name }) => unusedName(name)),
    ...shared.filter(({ only }) => !only).map(({ name }) => nameTakenInFolder(name)),
  ];
  return [
    ...mapAll(uses, (use) => {
      const verdict = judgeUse(tree, path, use);
      return verdict.fault ? brokenUse(use, verdict, usesIn) : [];
    }).flat(),
    ...suspects.filter((fault) => fault.standsIn(tree, path)),
    ...rivalsAt(tree, path, { since }).map(({ name, rival }) => nameTakenElsewhere(name, rival.path)),
    ...mapAll([numberFaults, migrationFaults, protobufFaults, lockFaults], (find) =>
      find(tree.files, path),
    ).flat(),
  ];
}

function brokenUse(
  wanted: Use,
  verdict: UseVerdict,
  usesIn: (tree: NameResolver, path: string) => readonly Use[],
): Fault {
  const { fault, target } = verdict;
  // A class stays the same implementer while its members change.
  const identityOf = (use: Use): string =>
    use.implementer?.name
      ? useIdentity({ ...use, implementer: undefined }) + use.implementer.name
      : useIdentity(use);
  const id = identityOf(wanted);
  // One type may implement a generic trait several times, and only some of those uses may fail.
  const failingIn = (tree: NameResolver, path: string): Use | undefined =>
    usesIn(tree, path).find(
      (use) =>
        use.name === wanted.name &&
        identityOf(use) === id &&
        judgeUse(tree, path, use).fault?.is === fault?.is,
    );
  return {
    id: `${fault?.is} ${id}`,
    lostImport: target.is === "nowhere" ? target : undefined,
    standsIn: (tree, path) => !!failingIn(tree, path),
    isExcused: (files, path) => isAddedElsewhere(files, path, verdict),
    dependsOn(files, path) {
      const { target } = judgeUse(new NameResolver(files), path, wanted);
      const absent = "candidates" in target ? (target.candidates ?? []) : [];
      return [...files.consulted, ...absent, ...(target.is === "undeclared" ? target.scopes : [])];
    },
    explain(trees, path) {
      const use = failingIn(trees.merged, path);
      return SIDES.flatMap((side) => (use && findBrokenUse(trees, side, path, use)) ?? []).slice(0, 1);
    },
  };
}

function repeatedName(name: string): Fault {
  return {
    id: `repeat ${name}`,
    standsIn: (tree, path) => !!repeatsAt(tree, path)?.some((repeat) => repeat.name === name),
    dependsOn: () => [],
    explain: (trees, path) =>
      findDuplicatesInFile(trees, path).filter(
        ({ symbol }) => symbol === (keyReaderAt(path) ? name : displayName(name)),
      ),
  };
}

function unusedName(name: string): Fault {
  return {
    id: `unused ${name}`,
    standsIn: ({ files }, path) => !!files.wholeFacts(path)?.unused?.some((unused) => unused.name === name),
    dependsOn: () => [],
    explain: (trees, path) => findUnusedNames(trees, path).filter(({ symbol }) => symbol === name),
  };
}

function nameTakenElsewhere(name: string, rivalPath: string): Fault {
  return {
    id: `rival ${name}`,
    standsIn: (tree, path) => rivalsAt(tree, path, { name }).length > 0,
    dependsOn: () => [rivalPath],
    explain: duplicatesOf(name),
  };
}

function nameTakenInFolder(name: string): Fault {
  return {
    id: `neighbour ${name}`,
    standsIn(tree, path) {
      const facts = tree.files.facts(path);
      if (!facts || declarationsNamed(facts, name, "outside").length === 0) return false;
      return tree
        .neighbours(path, [name])
        .some(
          (other) =>
            declarationsNamed(other.facts, name, "outside").length > 0 &&
            sourceAt(path)?.language.folderScope?.builtTogether({ path, facts }, other),
        );
    },
    dependsOn: (_, path) => [scopeOf(path)],
    explain: duplicatesOf(name),
  };
}

function duplicatesOf(name: string): Fault["explain"] {
  return (trees, path) =>
    findDuplicatesAcrossFiles(trees, path).filter(({ symbol }) => symbol === displayName(name));
}

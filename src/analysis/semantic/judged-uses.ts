/** Judges the new uses of a change, and keeps the verdicts while the task waits for a file that the mirror lacks. */
import { mapAll } from "../../git/errors.ts";
import type { Use } from "../../symbols/facts.ts";
import { judgeUse } from "../../symbols/judge-use.ts";
import type { NameResolver } from "../../symbols/name-resolver.ts";
import type { ResolvedTarget } from "../../symbols/resolution.ts";
import { getOrInsert } from "../../util/collections.ts";
import { hashText } from "../../util/hash.ts";
import { absenceKey, configsKey, fileKey, packageKey, symbolKey } from "./assertion-keys.ts";
import { globalNameOf } from "./rules/lost-globals.ts";
import { untypedMethodOf } from "./rules/lost-methods.ts";

/** What a change set needs of a verdict. */
export interface JudgedUse {
  /** The key of what the use names. */
  readonly key?: string;
  /** For a use that resolves to nothing, the keys that would each resolve it. */
  readonly options?: readonly string[];
  /** Whether a rule may have something to say about the use. */
  readonly isDoubted: boolean;
}

export interface JudgedFile {
  readonly verdicts: JudgedUse[];
  /** Hashes of the keys of all that was looked up for them. */
  readonly lookups: Set<number>;
}

/** Serves all the tries of one task. A use may lead through several imports, and each can cost a try. */
export class UseJudgements {
  readonly #files = new Map<string, JudgedFile>();

  /** About how many verdicts and lookups are kept. */
  get size(): number {
    let size = 0;
    for (const { verdicts, lookups } of this.#files.values()) size += verdicts.length + lookups.size;
    return size;
  }

  /** Each try must bring the same files in the same order, and a `tree` of its own. */
  judge(tree: NameResolver, path: string, uses: readonly Use[]): JudgedFile {
    const { files } = tree;
    const { verdicts, lookups } = getOrInsert(this.#files, path, () => ({
      verdicts: [],
      lookups: new Set<number>(),
    }));
    const lookUp = (key: string): void => void lookups.add(hashText(key));
    // The same few names are looked up again and again, and their keys are long.
    const seen = new Map<string, Set<string>>();
    const lookUpName = (scope: string, name: string): void => {
      const names = getOrInsert(seen, scope, () => new Set());
      if (names.size < names.add(name).size) lookUp(symbolKey(scope, name));
    };
    files.onLookup = lookUpName;
    const verdictOn = (use: Use): JudgedUse => {
      const { target, hops, fault } = judgeUse(tree, path, use);
      for (const hop of hops) lookUpName(hop.path, hop.name);
      const method = untypedMethodOf(path, use, target);
      if (method) lookUp(`method:${method}`);
      const global = globalNameOf(path, use, target);
      if (global) lookUp(`global:${global}`);
      if (target.is === "dependency") lookUp(packageKey(target.manifest, target.name));
      const options = optionsOf(target);
      return { key: keyOf(target) ?? options?.[0], options, isDoubted: !!fault || !!method };
    };
    try {
      const all = mapAll(uses.keys(), (index) => {
        const gaps = files.unreadable.size;
        const verdict = verdicts[index] ?? verdictOn(uses[index]);
        // The next try must meet an unreadable file again, or else that would not become a gap.
        if (files.unreadable.size === gaps) verdicts[index] = verdict;
        return verdict;
      });
      return { verdicts: all, lookups };
    } finally {
      for (const consulted of files.consulted) lookUp(fileKey(consulted));
      for (const absent of files.absent) lookUp(absenceKey(absent));
      for (const folder of files.listed) lookUp(configsKey(folder));
      for (const noted of [files.consulted, files.absent, files.listed]) noted.clear();
    }
  }
}

function keyOf(target: ResolvedTarget): string | undefined {
  if (target.is === "declared") return symbolKey(target.path, target.declarations[0].name);
  if (target.is === "dependency") return packageKey(target.manifest, target.name);
  return target.is === "module" ? fileKey(target.path) : undefined;
}

function optionsOf(target: ResolvedTarget): string[] | undefined {
  if (target.is !== "undeclared" && target.is !== "nowhere") return undefined;
  const symbols =
    target.is === "undeclared" ? target.scopes.map((scope) => symbolKey(scope, target.name)) : [];
  return [...symbols, ...(target.candidates ?? []).map(fileKey)];
}

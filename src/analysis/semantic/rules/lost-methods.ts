/**
 * The rule for a method that is called on a value whose type is not known. The call is a `missing_symbol` when the
 * other side removes a method of that name from a module that the file imports, and nothing else defines the name.
 */

import { mapAll, ObjectTooLarge } from "../../../git/errors.ts";
import { basename } from "../../../git/path.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import type { Declaration, Use } from "../../../symbols/facts.ts";
import { sourceAt } from "../../../symbols/languages/registry.ts";
import { NameResolver } from "../../../symbols/name-resolver.ts";
import { firstName, lastMember, MEMBER_SEPARATOR } from "../../../symbols/reference.ts";
import type { Hop, ResolvedTarget } from "../../../symbols/resolution.ts";
import type { UseVerdict } from "../../../symbols/verdict.ts";
import { Attached } from "../../../util/attached.ts";
import { clashOf } from "../causes/cause.ts";
import { lostNameCause } from "../causes/lost-names.ts";
import type { Clash } from "../clash.ts";
import { type MergeTrees, opposite, type SideName } from "../merge-trees.ts";

/** The files through which a package exports what its other files declare. */
const PACKAGE_ENTRY = /^(index|__init__|mod|lib)\./;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#[ #]|#$)/;

/** Returns the name of the method that a use calls, if its lookup has not reached a declaration of that method. */
export function untypedMethodOf(path: string, use: Use, target: ResolvedTarget): string | undefined {
  const isUntyped = target.is === "declared" ? target.partly : target.is === "opaque";
  const method = use.call && isUntyped ? lastMember(use.name) : undefined;
  const builtins = method && sourceAt(path)?.language.builtinMethods;
  return builtins && !builtins.has(method) ? method : undefined;
}

/** Returns the clash, if any, of a call that the side `user` brings to the merge's file at `path`. */
export function findLostMethod(
  trees: MergeTrees,
  user: SideName,
  path: string,
  use: Use,
  { target, hops, isUntyped }: UseVerdict,
): Clash | undefined {
  const method = untypedMethodOf(path, use, target);
  // A name that is imported from outside the repository has that package's methods.
  if (!method || (target.is === "opaque" && hops.length > 0 && !isUntyped)) return undefined;
  const file = trees.pathOn(user, path);
  const lost = file === undefined ? undefined : lostMethodIn(trees, user, file, method);
  if (!lost || isStillKnown(trees, user, path, method)) return undefined;
  const own = trees.placeOfUseOn(user, path, use);
  return own && clashOf(trees, user, lostNameCause(trees, user, lost), own);
}

/** Finds the method among the modules that `file` sees and that the other side changes. */
function lostMethodIn(trees: MergeTrees, user: SideName, file: string, method: string): Hop | undefined {
  const { files } = trees[user];
  const changed = modulesSeenBy(trees[user], file).filter(
    (path) => files.entry(path)?.oid !== trees.merged.files.entry(path)?.oid,
  );
  const found = mapAll(changed, (path): Hop[] => {
    const isMethod = (name: string): boolean => name.endsWith(MEMBER_SEPARATOR + method);
    // Most methods are still there, and then the older version of the file need not be parsed.
    if (
      !files.mentions(path, method) ||
      trees.merged.files.facts(path)?.declarations.some(({ name }) => isMethod(name))
    )
      return [];
    const declared = files.facts(path)?.declarations.find(({ name }) => isMethod(name));
    if (!declared) return [];
    // A type that may have more members than its source shows may still have this one.
    const mayHaveIt = ({ name, shape }: Declaration): boolean =>
      !!shape?.open && name === firstName(declared.name);
    if (trees.merged.files.facts(path)?.declarations.some(mayHaveIt)) return [];
    return [{ path, name: declared.name, line: declared.line, view: "inside" }];
  });
  return found.flat().at(0);
}

const seenModules = new Attached<NameResolver, Map<string, string[]>>();

/** Returns a file, the files that share its scope, and those that it imports, also through a package's entry. */
function modulesSeenBy(tree: NameResolver, file: string): string[] {
  const known = seenModules.getOrInsert(tree, () => new Map<string, string[]>());
  const seen = known.get(file);
  if (seen) return seen;
  // What cannot be read here only keeps this rule silent, so it must not make the evidence unknown.
  const resolver = new NameResolver(tree.files.fork());
  const facts = resolver.files.facts(file);
  const imports = [
    ...(facts?.declarations.flatMap(({ alias }) => (alias?.module === undefined ? [] : [alias])) ?? []),
    ...(facts?.stars.map(({ module }) => ({ module, name: "" })) ?? []),
  ];
  const imported = mapAll(imports, (reference) => {
    const destination = resolver.destination(file, reference.module ?? "");
    if (destination.is !== "module") return [];
    if (!PACKAGE_ENTRY.test(basename(destination.path))) return destination.files;
    return [...destination.files, ...resolver.resolve(file, reference).hops.map(({ path }) => path)];
  });
  const neighbours = sourceAt(file)?.language.folderScope?.neighbours(resolver.files, file) ?? [];
  const modules = [...new Set([file, ...neighbours, ...imported.flat()])];
  known.set(file, modules);
  return modules;
}

/**
 * Whether something else in the merge may have a method of this name. It may when the name stands anywhere but after
 * a dot, and when the side that removed the method still calls one of that name.
 */
function isStillKnown(trees: MergeTrees, user: SideName, path: string, method: string): boolean {
  const { files } = trees.merged;
  const language = sourceAt(path)?.language;
  const all = files.allFiles().filter((file) => sourceAt(file)?.language === language);
  if (all.length > BRANCH_FILES_MAX) return true;
  const word = `${method.replaceAll("$", "\\$")}(?![\\p{ID_Continue}$])`;
  const [anywhere, undotted] = ["", "."].map(
    (dot) => new RegExp(`(?<![\\p{ID_Continue}$${dot}])${word}`, "u"),
  );
  const assigned = new RegExp(`\\.${word}\\s*=(?!=)`, "u");
  const holds = (side: SideName | "merged", file: string, patterns: readonly RegExp[]): boolean =>
    trees[side].files.mentions(file, method) &&
    trees[side].files
      .lines(file)
      .some((line) => !COMMENT_LINE.test(line) && patterns.some((one) => one.test(line)));
  try {
    return mapAll(
      all,
      (file) => holds("merged", file, [undotted, assigned]) || holds(opposite(user), file, [anywhere]),
    ).includes(true);
  } catch (error) {
    if (error instanceof ObjectTooLarge) return true;
    throw error;
  }
}

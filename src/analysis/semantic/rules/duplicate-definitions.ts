/** The rule for `duplicate_definition`: names and keys that each side adds once, and the merge has twice. */
import { mapAll } from "../../../git/errors.ts";
import { haveSameOutline, type RepeatedName } from "../../../symbols/facts.ts";
import { keyReaderAt, sourceAt } from "../../../symbols/languages/registry.ts";
import type { NameResolver } from "../../../symbols/name-resolver.ts";
import { displayName } from "../../../symbols/reference.ts";
import { declarationsNamed } from "../../../symbols/resolution.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { symbolKey } from "../assertion-keys.ts";
import type { Clash } from "../clash.ts";
import { type MergeTrees, SIDES, type SideName } from "../merge-trees.ts";
import type { SourcePlace } from "../places.ts";

/** Finds duplicates within one file of the merge that both sides have changed. It is first `compared` with one side, and
 * either will do. */
export function findDuplicatesInFile(trees: MergeTrees, path: string, compared: SideName = "left"): Clash[] {
  const { files } = trees.merged;
  // A repeat that the two cause together lies in a statement that the merge changes, or else in the file's outline.
  const isOutlineEnough = files.changesSince(trees[compared].files, path)?.hasRepeats === false;
  const repeatsIn = isOutlineEnough ? outlineRepeatsAt : repeatsAt;
  const repeats = repeatsIn(trees.merged, path) ?? [];
  if (repeats.length === 0) return [];
  const alone = SIDES.map((side) => repeatsIn(trees[side], trees.pathOn(side, path) ?? path));
  const count = (list: readonly RepeatedName[], name: string): number =>
    list.filter((repeat) => repeat.name === name).length;
  return repeats.flatMap(({ name, lines }) => {
    if (alone.some((list) => !list || count(list, name) >= count(repeats, name))) return [];
    const [first, second] = lines.map((line) => ({ path, line }));
    const comesFromEachSide = (left: SourcePlace, right: SourcePlace): boolean =>
      !!trees.placeOfLineOn("left", left)?.kept &&
      !!trees.placeOfLineOn("right", right)?.kept &&
      !trees.placeOn("right", left)?.kept;
    if (comesFromEachSide(first, second)) return [duplicate(trees, name, first, second)];
    return comesFromEachSide(second, first) ? [duplicate(trees, name, second, first)] : [];
  });
}

/** Finds duplicates between a file that the right side changed and the other files. */
export function findDuplicatesAcrossFiles(trees: MergeTrees, path: string): Clash[] {
  return [...findDuplicatesInFolder(trees, path), ...findRivals(trees, path)];
}

/** Finds the duplicates of a language in which some declarations must be unique, whichever file holds them. */
function findRivals(trees: MergeTrees, path: string): Clash[] {
  return rivalsAt(trees.merged, path, { since: trees.left.files }).flatMap(({ name, line, rival }) => {
    const standsAlone = (side: SideName): boolean =>
      rivalsAt(trees[side], trees.pathOn(side, path) ?? path, { name }).length > 0;
    const own = { path, line };
    const isShared = trees.placeOn("right", rival)?.kept || trees.placeOn("left", own)?.kept;
    return isShared || SIDES.some(standsAlone) ? [] : [duplicate(trees, name, rival, own)];
  });
}

interface Rivalry {
  readonly name: string;
  readonly line: number;
  readonly rival: SourcePlace;
}

/** Returns the declarations of a file that another one repeats: those of one `name`, or those new `since` a tree. */
export function rivalsAt(
  tree: NameResolver,
  path: string,
  { name, since }: { readonly name?: string; readonly since?: SourceTree },
): Rivalry[] {
  const uniqueness = sourceAt(path)?.language.uniqueness;
  const facts = uniqueness && tree.files.facts(path);
  if (!facts) return [];
  const old = since?.facts(path);
  const declarations = name ? declarationsNamed(facts, name, "inside") : facts.declarations;
  return mapAll(declarations, (declaration) => {
    const { name, line } = declaration;
    const hasImportedName = (): boolean => {
      const namesakes = declarationsNamed(facts, name, "inside");
      return namesakes.length > 1 && namesakes.some(({ alias }) => alias);
    };
    if (!uniqueness.nameOf(declaration) && !hasImportedName()) return [];
    if (old && declarationsNamed(old, name, "inside").some((was) => haveSameOutline([was], [declaration])))
      return [];
    const rival = uniqueness.rivalOf(tree, path, declaration);
    return rival ? [{ name, line, rival }] : [];
  }).flat();
}

/** Finds the duplicates of a language in which a folder is one scope. */
function findDuplicatesInFolder(trees: MergeTrees, path: string): Clash[] {
  const scope = sourceAt(path)?.language.folderScope;
  const facts = scope && trees.merged.files.facts(path);
  if (!facts) return [];
  const declares = ({ files }: NameResolver, file: string | undefined, name: string): boolean => {
    const known = file === undefined ? undefined : files.facts(file);
    return known === null || (!!known && declarationsNamed(known, name, "outside").length > 0);
  };
  const added = facts.declarations.filter(({ name, only }) => !only && !declares(trees.left, path, name));
  if (added.length === 0) return [];
  const names = added.map(({ name }) => name);
  const others = trees.merged
    .neighbours(path, names)
    .filter((other) => scope.builtTogether({ path, facts }, other));
  return added.flatMap(({ name, line }) =>
    others.flatMap((other) => {
      const [rival] = declarationsNamed(other.facts, name, "outside");
      if (!rival || declares(trees.right, other.path, name)) return [];
      return [duplicate(trees, name, { path: other.path, line: rival.line }, { path, line })];
    }),
  );
}

/** Returns the repeated names or keys of a file, or `null` when it is source that cannot be read. */
export function repeatsAt({ files }: NameResolver, path: string): readonly RepeatedName[] | null {
  const reader = keyReaderAt(path);
  if (reader) return files.read(path, reader) ?? [];
  const facts = files.wholeFacts(path);
  return facts === null ? null : (facts?.repeats ?? []);
}

function outlineRepeatsAt({ files }: NameResolver, path: string): readonly RepeatedName[] | null {
  const facts = files.facts(path);
  return facts === null ? null : (facts?.repeats ?? []);
}

function duplicate(trees: MergeTrees, name: string, left: SourcePlace, right: SourcePlace): Clash {
  const symbol = keyReaderAt(left.path) ? name : displayName(name);
  const where = left.path === right.path ? "at another place there" : `to ${right.path}, in the same scope`;
  // Rust's `impl Trait for Type` has no name that could be changed.
  const advice = /(^|\.)impl \w+ for \w+$/.test(name)
    ? `remove this ${symbol}, or merge it into the other one`
    : `rename this ${symbol}, or remove it if the other one serves`;
  return {
    kind: "duplicate_definition",
    key: symbolKey([left.path, right.path].sort()[0], name),
    symbol,
    left: { ...trees.placeOnBranch("left", left, "merged"), did: `adds ${symbol} to ${left.path}` },
    right: { ...trees.placeOnBranch("right", right, "merged"), did: `adds another ${symbol} ${where}` },
    fix: { side: "right", advice },
  };
}

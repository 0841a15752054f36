/** Names, keys and numbers that each side adds once, and that the merge then has twice. */
import { EMPTY_TREE } from "../../git/object.ts";
import { joinPath } from "../../git/path.ts";
import { isTree } from "../../git/tree.ts";
import { diffTrees } from "../../git/tree-diff.ts";
import { type Repeat, spelled } from "../../symbols/facts.ts";
import { keyReaderAt, sourceAt } from "../../symbols/languages.ts";
import { declarationsNamed, type Resolver } from "../../symbols/resolver.ts";
import { numberedAt } from "../../symbols/sequence.ts";
import { sequenceKey, symbolKey } from "./keys.ts";
import { type MergeTrees, SIDES } from "./merge-trees.ts";
import type { Clash, Place } from "./types.ts";

/** In a file of the merge that both sides have changed. */
export function repeatsInFile(scene: MergeTrees, path: string): Clash[] {
  const repeats = repeatsAt(scene.merged, path) ?? [];
  if (repeats.length === 0) return [];
  const alone = SIDES.map((side) => repeatsAt(scene[side], scene.pathOn(side, path) ?? path));
  const count = (list: readonly Repeat[], name: string): number =>
    list.filter((repeat) => repeat.name === name).length;
  return repeats.flatMap(({ name, lines }) => {
    if (alone.some((list) => !list || count(list, name) >= count(repeats, name))) return [];
    const [first, second] = lines.map((line) => ({ path, line }));
    const owns = (left: Place, right: Place): boolean =>
      !!scene.placeOn("left", left)?.kept &&
      !!scene.placeOn("right", right)?.kept &&
      !scene.placeOn("right", left)?.kept;
    if (owns(first, second)) return [duplicate(scene, name, first, second)];
    return owns(second, first) ? [duplicate(scene, name, second, first)] : [];
  });
}

/** Between a file that the right side changed and the others of its folder, where a folder is one scope. */
export function repeatsInFolder(scene: MergeTrees, path: string): Clash[] {
  const scope = sourceAt(path)?.language.folderScope;
  const facts = scope && scene.merged.files.facts(path);
  if (!facts) return [];
  const declares = ({ files }: Resolver, file: string | undefined, name: string): boolean => {
    const known = file === undefined ? undefined : files.facts(file);
    return known === null || (!!known && declarationsNamed(known, name, "outside").length > 0);
  };
  const added = facts.declarations.filter(({ name, only }) => !only && !declares(scene.left, path, name));
  if (added.length === 0) return [];
  const others = scene.merged.neighbours(path).filter((other) => scope.builtTogether({ path, facts }, other));
  return added.flatMap(({ name, line }) =>
    others.flatMap((other) => {
      const [rival] = declarationsNamed(other.facts, name, "outside");
      if (!rival || declares(scene.right, other.path, name)) return [];
      return [duplicate(scene, name, { path: other.path, line: rival.line }, { path, line })];
    }),
  );
}

/** Between a file that the right side adds and those that the left side adds beside it. */
export function repeatedNumbers(scene: MergeTrees, path: string): Clash[] {
  const mine = numberedAt(path);
  if (!mine) return [];
  const [without, withLeft] = [scene.right, scene.merged].map(({ files }) => {
    const entry = files.entry(mine.folder);
    return entry && isTree(entry) ? entry.oid : EMPTY_TREE;
  });
  const numbered = diffTrees(scene.merged.files.objects, without, withLeft).flatMap((change) => {
    const full = joinPath(mine.folder, change.path);
    const other = numberedAt(full);
    return other?.folder === mine.folder && other.number === mine.number
      ? [{ ...change, path: full, ...other }]
      : [];
  });
  // A card that the left side only moves to another stage was there all along.
  const rival = numbered.find(
    ({ before, stem }) =>
      !before && stem !== mine.stem && !numbered.some((old) => old.before && old.stem === stem),
  );
  if (!rival) return [];
  const { what, number } = mine;
  return [
    {
      kind: "sequence_clash",
      key: sequenceKey(mine),
      symbol: number,
      left: { path: rival.path, line: 1, did: `adds ${what} ${number} as ${rival.path}` },
      right: { path, line: 1, did: `adds another with that number as ${path}` },
    },
  ];
}

function repeatsAt({ files }: Resolver, path: string): readonly Repeat[] | null {
  const reader = keyReaderAt(path);
  if (reader) return files.read(path, reader) ?? [];
  const facts = files.facts(path);
  return facts === null ? null : (facts?.repeats ?? []);
}

function duplicate(scene: MergeTrees, name: string, left: Place, right: Place): Clash {
  const symbol = keyReaderAt(left.path) ? name : spelled(name);
  const where = left.path === right.path ? "at another place there" : `to ${right.path}, in the same scope`;
  return {
    kind: "duplicate_definition",
    key: symbolKey([left.path, right.path].sort()[0], name),
    symbol,
    left: { ...scene.shown("left", left, "merged"), did: `adds ${symbol} to ${left.path}` },
    right: { ...scene.shown("right", right, "merged"), did: `adds another ${symbol} ${where}` },
  };
}

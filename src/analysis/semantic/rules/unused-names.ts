/**
 * The rule for `unused_name`: an import or a local that each side still uses and the merge does not, in a language
 * whose compiler refuses that.
 */
import type { UnusedName } from "../../../symbols/facts.ts";
import { unusedCount } from "../../../symbols/file-changes.ts";
import type { NameResolver } from "../../../symbols/name-resolver.ts";
import { symbolKey } from "../assertion-keys.ts";
import { wordsOfLine } from "../causes/successors.ts";
import type { Clash, ClashSide } from "../clash.ts";
import { type MergeTrees, opposite, SIDES, type SideName } from "../merge-trees.ts";

/** Finds them in one file of the merge that both sides have changed. It is first `compared` with one side, and
 * either will do. */
export function findUnusedNames(trees: MergeTrees, path: string, compared: SideName = "left"): Clash[] {
  const { files } = trees.merged;
  if (!files.changesSince(trees[compared].files, path)?.gainsUnused) return [];
  return (files.wholeFacts(path)?.unused ?? []).flatMap((unused) => {
    const count = (tree: NameResolver, file: string): number => {
      const facts = tree.files.wholeFacts(file);
      return facts ? unusedCount(facts, unused.name) : Infinity;
    };
    const inMerge = count(trees.merged, path);
    if (SIDES.some((side) => count(trees[side], trees.pathOn(side, path) ?? path) >= inMerge)) return [];
    const keeper = SIDES.findLast((side) => trees.placeOn(side, { path, line: unused.line })?.kept);
    return (keeper && clashOver(trees, keeper, path, unused)) ?? [];
  });
}

/** `keeper` is a side that has the declaration. It is the one to remove it. */
function clashOver(trees: MergeTrees, keeper: SideName, path: string, unused: UnusedName): Clash | undefined {
  const { name, isImport } = unused;
  const declared = trees.placeOn(keeper, { path, line: unused.line });
  if (!declared) return undefined;
  const lost = trees[keeper].files
    .lines(declared.path)
    .findIndex(
      (text, index) =>
        index >= declared.line &&
        wordsOfLine(text).includes(name) &&
        !trees.keepsLine(keeper, { path: declared.path, line: index + 1 }),
    );
  // A use is also lost when a new local of the same name comes to hide it.
  const use = { path: declared.path, line: lost < 0 ? declared.line : lost + 1 };
  const what = `${isImport ? "import" : "variable"} ${name}`;
  const removes: ClashSide = {
    ...trees.placeOnBranch(opposite(keeper), use, keeper),
    did: `removes a use of the ${what} in ${path}`,
  };
  const keeps: ClashSide = {
    ...trees.placeOnBranch(keeper, declared, keeper),
    did: "leaves it with no other use, which the compiler refuses",
  };
  return {
    kind: "unused_name",
    key: symbolKey(path, name),
    symbol: name,
    ...(keeper === "left" ? { left: keeps, right: removes } : { left: removes, right: keeps }),
    user: keeper,
    fix: { side: keeper, advice: `remove the ${what} once both changes are in` },
  };
}

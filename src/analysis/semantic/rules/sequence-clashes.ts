/** The rule for `sequence_clash`: both sides add a migration, or a card, with the same number. */
import { EMPTY_TREE } from "../../../git/object.ts";
import { joinPath } from "../../../git/path.ts";
import { isTree } from "../../../git/tree.ts";
import { diffTrees } from "../../../git/tree-diff.ts";
import { numberedAt } from "../../../symbols/numbered-files.ts";
import { sequenceKey } from "../assertion-keys.ts";
import type { Clash } from "../clash.ts";
import type { MergeTrees } from "../merge-trees.ts";

/** Compares a file that the right side adds with the files that the left side adds to the same sequence. */
export function findSequenceClashes(trees: MergeTrees, path: string): Clash[] {
  const added = numberedAt(path);
  if (!added) return [];
  const [without, withLeft] = [trees.right, trees.merged].map(({ files }) => {
    const entry = files.entry(added.folder);
    return entry && isTree(entry) ? entry.oid : EMPTY_TREE;
  });
  const numbered = diffTrees(trees.merged.files.objects, without, withLeft).flatMap((change) => {
    const full = joinPath(added.folder, change.path);
    const other = numberedAt(full);
    return other?.folder === added.folder && other.number === added.number
      ? [{ ...change, path: full, ...other }]
      : [];
  });
  // A card that the left side only moves to another stage is not a new card.
  const rival = numbered.find(
    ({ before, stem }) =>
      !before && stem !== added.stem && !numbered.some((old) => old.before && old.stem === stem),
  );
  if (!rival) return [];
  const { what, number } = added;
  return [
    {
      kind: "sequence_clash",
      key: sequenceKey(added),
      symbol: number,
      left: { path: rival.path, line: 1, did: `adds ${what} ${number} as ${rival.path}` },
      right: { path, line: 1, did: `adds another with that number as ${path}` },
      fix: { side: "right", advice: `give the ${what} a number that is free` },
    },
  ];
}

/**
 * The rule for `sequence_clash` among migrations that name their parents. Both sides continue from one parent, both
 * use one id, or one continues from a migration that the other removes.
 */

import { mapAll } from "../../../git/errors.ts";
import type { TreeChange } from "../../../git/tree-diff.ts";
import {
  historyFolderOf,
  type Migration,
  MigrationGraph,
  START,
} from "../../../symbols/sequences/migration-graph.ts";
import type { SourceTree } from "../../../symbols/source-tree.ts";
import { sequenceKey } from "../assertion-keys.ts";
import type { ChangeSetBuilder } from "../change-set-builder.ts";
import type { Clash, ClashSide } from "../clash.ts";
import type { Fault } from "../fault.ts";
import { type MergeTrees, opposite, SIDES, type SideName } from "../merge-trees.ts";

type Graphs = Readonly<Record<SideName | "merged", MigrationGraph>>;

/** Records a changed migration. One whose parent is not there must land after a branch that adds that parent. */
export function recordMigration(
  builder: ChangeSetBuilder,
  before: SourceTree,
  after: SourceTree,
  path: string,
): void {
  const folder = historyFolderOf(after, path) ?? historyFolderOf(before, path);
  if (folder === undefined) return;
  builder.addContested(`migrations:${folder}`);
  const graph = before.isFile(path) ? undefined : MigrationGraph.of(after, folder);
  const added = graph?.at(path);
  if (!graph || !added) return;
  builder.offers.add(sequenceKey(folder, added.id));
  for (const key of graph.missingParents(added).map((parent) => sequenceKey(folder, parent)))
    builder.addUnmetUse(key, [key], [{ path, line: added.line }]);
}

/** Checks each history in which the right side changes a migration. */
export function findMigrationClashes(trees: MergeTrees, changes: readonly TreeChange[]): Clash[] {
  const folders = mapAll(changes, ({ path, after }) =>
    historyFolderOf(trees[after ? "merged" : "left"].files, path),
  );
  return mapAll(new Set(folders), (folder) => (folder === undefined ? [] : clashesIn(trees, folder))).flat();
}

function clashesIn(trees: MergeTrees, folder: string): Clash[] {
  if (trees.right.files.entry(folder)?.oid === trees.merged.files.entry(folder)?.oid) return [];
  const [left, right, merged] = mapAll([trees.left, trees.right, trees.merged], ({ files }) =>
    MigrationGraph.of(files, folder),
  );
  const graphs = { left, right, merged };
  const found = merged.migrations.flatMap((migration) => [
    ...(repeatedId(graphs, migration) ?? fork(graphs, migration) ?? []),
    ...SIDES.flatMap((user) => lostParent(graphs, user, migration)),
  ]);
  return found.map(({ left, right, ...clash }) => ({
    ...clash,
    kind: "sequence_clash",
    key: sequenceKey(folder, clash.symbol),
    left: {
      ...left,
      ...trees.placeOnBranch("left", left, trees.merged.files.isFile(left.path) ? "merged" : "right"),
    },
    right: {
      ...right,
      ...trees.placeOnBranch("right", right, trees.merged.files.isFile(right.path) ? "merged" : "left"),
    },
  }));
}

type Found = Omit<Clash, "kind" | "key">;

function repeatedId({ left, right, merged }: Graphs, own: Migration): Found[] | undefined {
  const { id } = own;
  const rival = merged.withId(id).find(({ path }) => path !== own.path && !right.at(path));
  if (!rival || left.at(own.path) || [left, right].some((side) => side.withId(id).length > 1))
    return undefined;
  return [
    {
      symbol: id,
      left: { path: rival.path, line: rival.idLine, did: `adds revision ${id} as ${rival.path}` },
      right: { path: own.path, line: own.idLine, did: `adds another with that id as ${own.path}` },
      fix: followHead("right", left.heads(left.at(rival.path)), "give the revision an id of its own, and "),
    },
  ];
}

function fork({ left, right, merged }: Graphs, own: Migration): Found[] | undefined {
  for (const parent of own.parents) {
    if (left.follows(own.id, parent)) continue;
    const rivals = merged.rivals(own, parent);
    // A side that forks there by itself has two heads whatever the other does.
    if (rivals.length === 0 || rivals.some(({ id }) => right.follows(id, parent))) continue;
    const [rival] = rivals;
    const [first, second] =
      parent === START ? ["as the first migration", "as another"] : [`after ${parent}`, "after it too"];
    return [
      {
        symbol: parent || own.id,
        left: sideOf(rival, `adds ${rival.id} ${first}`),
        right: sideOf(
          own,
          `adds ${own.id} ${second}, which leaves two ${own.tool === "Django" ? "leaves" : "heads"}`,
        ),
        fix: followHead("right", merged.heads(rival)),
      },
    ];
  }
  return undefined;
}

function lostParent(graphs: Graphs, user: SideName, own: Migration): Found[] {
  const other = graphs[opposite(user)];
  return graphs.merged.missingParents(own).flatMap((parent) => {
    const [lost] = graphs[user].withId(parent);
    if (!lost || other.follows(own.id, parent)) return [];
    const removes = { path: lost.path, line: lost.idLine, did: `removes or renames the migration ${parent}` };
    const adds = sideOf(own, `adds ${own.id} after it`);
    const [left, right] = user === "left" ? [adds, removes] : [removes, adds];
    return { symbol: parent, left, right, user, fix: followHead(user, other.heads()) };
  });
}

function sideOf({ path, line }: Migration, did: string): ClashSide {
  return { path, line, did };
}

function followHead(side: SideName, heads: readonly Migration[], first = ""): Clash["fix"] {
  const to = heads.length === 1 ? heads[0].id : undefined;
  return { side, advice: `${first}name ${to ?? "the other side's last migration"} as the parent`, to };
}

/** Returns the fault of a migration that forks its history, repeats an id or lacks a parent. */
export function migrationFaults(files: SourceTree, path: string): Fault[] {
  const folder = historyFolderOf(files, path);
  if (folder === undefined) return [];
  const isFaulty = (tree: SourceTree, at: string): boolean => {
    const graph = MigrationGraph.of(tree, folder);
    const own = graph.at(at);
    if (!own) return false;
    if (graph.withId(own.id).length > 1 || graph.missingParents(own).length > 0) return true;
    return own.parents.some((parent) => graph.rivals(own, parent).length > 0);
  };
  const fault: Fault = {
    id: "parent",
    standsIn: (tree, at) => isFaulty(tree.files, at),
    dependsOn: () => [folder],
    explain: (trees) => clashesIn(trees, folder),
  };
  return isFaulty(files, path) ? [fault] : [];
}

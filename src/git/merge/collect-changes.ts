/**
 * The first step of a merge: walk the three trees where they differ, and list what each side added and
 * deleted. A folder that only one side changed is taken whole and unread, unless a rename may lead into it. Its
 * files are then listed, and it is opened only if one does.
 */
import { EMPTY_TREE, type Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { basename, dirname } from "../path.ts";
import { FolderRelevance } from "../rename/folder-moves.ts";
import { inTableOrder } from "../rename/table-order.ts";
import { checkDepth, isTree, sameEntry, type TreeEntry } from "../tree.ts";
import { WalkBudget } from "../tree-diff.ts";
import { differingRows, type ListedFile, type OneSidedRow } from "./folder-rows.ts";
import {
  BASE,
  OURS,
  type OursOrTheirs,
  opposite,
  PathNode,
  SIDES,
  THEIRS,
  type ThreeWay,
  three,
} from "./node.ts";
import { oneSidedRows } from "./one-sided-folders.ts";

export interface Deletion extends ListedFile {
  /**
   * Why it matters whether this file was renamed. With `content`, the other side changed it. With `location`,
   * the other side added files beside it, which must follow if the whole folder moved.
   */
  readonly matters?: "content" | "location";
}

/** What one side did to the base, as far as the walk had to look. */
export class SideChanges {
  readonly added: ListedFile[] = [];
  readonly deleted: Deletion[] = [];
  readonly removedFolders = new Map<string, FolderRelevance>();
  /** Folders that only this side changed. They are entered only if a rename could lead into them. */
  readonly oneSided: { node: PathNode; entry: TreeEntry | undefined; enter: () => void }[] = [];
  listsEverything = false;

  get needsRenames(): boolean {
    return this.deleted.some(({ matters }) => matters);
  }
}

/**
 * Set inside a folder that one side removed. It is the side that kept the folder, or `added` once that side has
 * put files in it.
 */
type RemovedFolderState = undefined | OursOrTheirs | "added";

export class MergeChanges {
  readonly root = new PathNode("");
  readonly bySide = { [OURS]: new SideChanges(), [THEIRS]: new SideChanges() };
  readonly #budget = new WalkBudget();
  readonly #emptyFolders: string[] = [];
  /** A folder that is opened after the first walk has had its files listed already. */
  #isFirstWalk = true;

  constructor(
    private readonly objects: Objects,
    trees: Readonly<ThreeWay<Oid>>,
  ) {
    this.root.folders.splice(0, 3, ...trees);
    this.#open(this.root, 0, undefined);
    for (const side of SIDES) {
      const changes = this.bySide[side];
      changes.listsEverything = changes.needsRenames;
      if (changes.listsEverything)
        for (const { enter } of inTableOrder(changes.oneSided, ({ node }) => node.path)) enter();
      else for (const { node, entry } of changes.oneSided) node.settled = { entry };
    }
    this.#isFirstWalk = false;
    // Git leaves out an empty folder that it meets.
    for (const path of this.#emptyFolders) this.find(path);
  }

  /** Returns the node at `path`, if its folder was opened and any tree has it. */
  find(path: string): PathNode | undefined {
    if (!path) return this.root;
    const parent = this.find(dirname(path));
    if (parent?.listed && !parent.children) parent.listed.open();
    if (!parent?.children) return undefined;
    const name = basename(path);
    const known = parent.children.get(name);
    if (known || parent.settled?.entry) return known;
    const unchanged = this.objects.tree(parent.folders[OURS]).find(name);
    return unchanged && Object.assign(new PathNode(name, parent), { settled: { entry: unchanged } });
  }

  /** Returns the node at `path`, and creates it if need be. Any folders that it creates count as `side`'s. */
  make(path: string, side: OursOrTheirs = OURS): PathNode {
    const known = this.find(path);
    if (known) return known;
    const parent = this.make(dirname(path), side);
    if (!parent.hasFile && !parent.hasFolder) parent.folders[side] = EMPTY_TREE;
    return new PathNode(basename(path), parent);
  }

  #open(folder: PathNode, depth: number, inherited: RemovedFolderState): void {
    checkDepth(depth);
    folder.children = new Map();
    const trees = three(folder.folders, (oid) => this.objects.tree(oid));
    const rows = differingRows(trees);
    if (this.#isFirstWalk) this.#budget.spend(rows.length);
    const gainsFile = (side: OursOrTheirs): boolean =>
      rows.some(({ entries }) =>
        entries.every((entry, index) => (index === side) === (!!entry && !isTree(entry))),
      );
    const removal = typeof inherited === "number" && gainsFile(inherited) ? "added" : inherited;
    for (const { name, entries } of rows) this.#visit(new PathNode(name, folder), entries, depth, removal);
  }

  #visit(
    node: PathNode,
    entries: ThreeWay<TreeEntry | undefined>,
    depth: number,
    inherited: RemovedFolderState,
  ): void {
    node.entries = entries;
    entries.forEach((entry, index) => {
      if (isTree(entry)) node.folders[index] = entry?.oid;
      else node.files[index] = entry;
    });
    const [base, ours, theirs] = entries;
    const changedBy = base && SIDES.find((side) => sameEntry(base, entries[opposite(side)]));
    const agreed = changedBy ?? (ours && sameEntry(ours, theirs) ? OURS : undefined);
    if (agreed && node.files.every(Boolean)) {
      node.settled = { entry: entries[agreed] };
      return;
    }
    if (agreed && node.files[opposite(agreed)]) node.winner = agreed;

    const keepers = SIDES.filter((side) => node.folders[side]);
    const removal =
      inherited !== "added" && node.folders[BASE] && keepers.length === 1 ? keepers[0] : inherited;
    if (this.#isFirstWalk) this.#record(node, removal === "added");
    if (!node.hasFolder) return;

    const isNewFolder = !node.hasFile && !node.folders[BASE] && keepers.length === 1;
    const changer = isNewFolder ? keepers[0] : changedBy;
    const open = (): void => this.#open(node, depth + 1, removal);
    if (!changer || removal === "added") {
      open();
      return;
    }
    const list = (): void => {
      const { path, folders } = node;
      node.listed = { tree: folders[changer], open };
      if (this.#isFirstWalk)
        this.#list(changer, { path, before: folders[BASE], after: folders[changer] }, depth + 1);
    };
    // New files in a folder that the other side removed may have to follow it, and that needs their nodes.
    const enter = removal === changer ? open : list;
    if (this.bySide[changer].listsEverything) enter();
    else this.bySide[changer].oneSided.push({ node, entry: entries[changer], enter });
  }

  #list(side: OursOrTheirs, folder: OneSidedRow, depth: number): void {
    checkDepth(depth);
    const { added, deleted, removedFolders } = this.bySide[side];
    const rows = oneSidedRows(this.objects, folder);
    this.#budget.spend(rows.length);
    for (const row of rows) {
      if (row.added) added.push(row.added);
      if (row.deleted) deleted.push(row.deleted);
      if (row.before && !row.after) removedFolders.set(row.path, FolderRelevance.none);
      if (row.after === EMPTY_TREE) this.#emptyFolders.push(row.path);
      if (row.before ?? row.after) this.#list(side, row, depth + 1);
    }
  }

  #record({ path, files, folders, winner }: PathNode, mayFollowFolder: boolean): void {
    for (const side of SIDES) {
      const { added, deleted, removedFolders } = this.bySide[side];
      const [before, after] = [files[BASE], files[side]];
      if (folders[BASE] && !folders[side])
        removedFolders.set(path, mayFollowFolder ? FolderRelevance.forAncestor : FolderRelevance.none);
      if (before && !after) {
        deleted.push({
          path,
          entry: before,
          matters: !winner ? "content" : mayFollowFolder ? "location" : undefined,
        });
      }
      if (before || !after) continue;
      added.push({ path, entry: after });
      if (mayFollowFolder && !files[opposite(side)]) {
        this.bySide[opposite(side)].removedFolders.set(dirname(path), FolderRelevance.forItself);
      }
    }
  }
}

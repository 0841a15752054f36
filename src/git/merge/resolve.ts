/** The last step of a merge: decide each path, and patch our tree from the leaves up. */
import { EMPTY_TREE, NO_OID, type Oid } from "../object.ts";
import { joinPath } from "../path.ts";
import { isRegular, Mode, sameEntry, sameKind, type Tree, type TreeEntry } from "../tree.ts";
import type { FileMerger, MergeContext, MergedFile } from "./file.ts";
import { BASE, OURS, type OursOrTheirs, type PathNode, SIDES, THEIRS } from "./node.ts";

type Edits = Map<string, TreeEntry | undefined>;

export class PathResolver {
  /** The paths that git would leave unmerged. */
  readonly conflicts: string[] = [];

  constructor(
    private readonly context: MergeContext,
    private readonly merger: FileMerger,
  ) {}

  /** Returns the merged tree of the folder at `root`. */
  resolve(root: PathNode): Oid {
    this.context.objects.need(this.#inputs(root, []));
    return this.#folder(root);
  }

  /** Adds to `blobs` those that the merges of files at and below `node` will read. */
  #inputs(node: PathNode, blobs: Oid[]): Oid[] {
    if (!node.settled && !node.winner) blobs.push(...this.merger.inputs(node));
    for (const child of node.children?.values() ?? []) this.#inputs(child, blobs);
    return blobs;
  }

  #folder(folder: PathNode): Oid {
    const { objects } = this.context;
    const edits: Edits = new Map();
    for (const node of folder.children?.values() ?? []) {
      const oid = node.children ? this.#folder(node) : (node.listed?.tree ?? EMPTY_TREE);
      const subfolder = oid === EMPTY_TREE ? undefined : { mode: Mode.tree, oid };
      edits.set(node.name, subfolder ?? node.settled?.entry);
      if (!node.settled && node.hasFile)
        this.#file(folder, node, subfolder !== undefined && node.hasFolder, edits);
    }
    const ours = (): Tree => objects.tree(folder.folders[OURS]);
    for (const [name, entry] of edits) {
      const met = folder.children?.get(name)?.entries;
      if (sameEntry(entry, met ? met[OURS] : ours().find(name))) edits.delete(name);
    }
    if (edits.size === 0) return folder.folders[OURS] ?? EMPTY_TREE;
    if (!this.context.verdictOnly) return objects.write("tree", ours().patched(edits));
    // The verdict on the folder above depends only on whether this one is empty.
    return [...edits.values()].some(Boolean) || ours().patched(edits).length > 0 ? NO_OID : EMPTY_TREE;
  }

  #file(folder: PathNode, node: PathNode, folderInTheWay: boolean, edits: Edits): void {
    const [base, ours, theirs] = node.files;
    if (folderInTheWay && !ours && !theirs) return;
    const aside = (name: string, side: OursOrTheirs): string => this.#nameAside(folder, name, side, edits);
    const name = folderInTheWay ? aside(node.name, node.folders[OURS] ? THEIRS : OURS) : node.name;
    const place = (at: string, { entry, clean }: MergedFile): void => {
      edits.set(at, entry);
      if (!clean) this.conflicts.push(joinPath(folder.path, at));
    };
    const undisputed = !folderInTheWay && !node.disputed;

    if (node.winner) {
      const entry = node.files[node.winner];
      place(name, { entry, clean: undisputed || !entry });
    } else if (ours && theirs && sameKind(ours, theirs)) {
      const { entry, clean } = this.merger.merge({ ...node, path: joinPath(folder.path, name) });
      place(name, { entry, clean: clean && undisputed });
    } else if (this.context.depth > 0 && (ours && theirs ? true : base && (ours ?? theirs))) {
      // Between merge bases, what cannot be combined goes back to how it was, so both sides show as changed.
      place(name, { entry: base, clean: false });
    } else if (ours && theirs) {
      // The sides have different kinds of file. A regular file is moved aside. Of a symlink and a submodule, both
      // are.
      const yielding = SIDES.find((side) => isRegular(node.files[side]));
      for (const side of SIDES) {
        place((yielding ?? side) === side ? aside(name, side) : name, {
          entry: node.files[side],
          clean: false,
        });
      }
    } else {
      const entry = ours ?? theirs;
      const modifiedAndDeleted = entry && node.files[BASE];
      place(name, { entry, clean: undisputed && !modifiedAndDeleted });
    }
  }

  /** Returns the name for a file that is moved aside: `name~branch`, with a number after it if that is taken too. */
  #nameAside(folder: PathNode, name: string, side: OursOrTheirs, edits: Edits): string {
    const { objects, labels } = this.context;
    const stem = `${name}~${labels[side].replaceAll("/", "_")}`;
    const taken = (candidate: string): boolean =>
      edits.has(candidate) || folder.folders.some((oid) => objects.tree(oid).find(candidate));
    let candidate = stem;
    for (let suffix = 0; taken(candidate); suffix++) candidate = `${stem}_${suffix}`;
    return candidate;
  }
}

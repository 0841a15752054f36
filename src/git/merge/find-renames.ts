/** The second step of a merge: find one side's renames, but only as far as they can change the result. */
import { EMPTY_BLOB } from "../object.ts";
import type { Objects } from "../objects.ts";
import { basename, dirname } from "../path.ts";
import { type PathEntry, RenameDetector } from "../rename/detector.ts";
import { FolderMoves } from "../rename/folder-moves.ts";
import type { Deletion, SideChanges } from "./collect-changes.ts";

/** Git's `merge.renameLimit`. */
const RENAME_LIMIT = 7000;

export interface SideRenames {
  /** The old path of each renamed file, by its new path. */
  readonly files: ReadonlyMap<string, string>;
  /** The new path of each moved folder, by its old path. */
  readonly moved: Map<string, string>;
  /** Folders that went to two places in equal parts. */
  readonly split: readonly string[];
}

export function findRenames(objects: Objects, changes: SideChanges): SideRenames {
  if (!changes.needsRenames) return { files: new Map(), moved: new Map(), split: [] };
  const moves = new FolderMoves(changes.removedFolders);
  // All empty files are identical, so an empty file's content says nothing about where it came from.
  const hasContent = ({ entry }: PathEntry): boolean => entry.oid !== EMPTY_BLOB;
  const pairing = new RenameDetector<Deletion>(
    objects,
    changes.deleted.filter(hasContent),
    changes.added.filter(hasContent),
    ({ from, to }) => moves.count(from.path, to.path),
  );

  pairing.pairIdentical();
  pairing.pairSameName(
    ({ matters }) => matters !== undefined,
    (path) => {
      const folder = moves.leader(dirname(path));
      return folder === undefined ? undefined : `${folder}/${basename(path)}`;
    },
  );
  const unpaired = [...pairing.deleted];
  const deciding = moves.stillDeciding(unpaired.filter(({ matters }) => matters).map(({ path }) => path));
  for (const file of unpaired) {
    if (!file.matters || (file.matters === "location" && !deciding(file.path))) pairing.deleted.delete(file);
  }
  pairing.pairSimilar(RENAME_LIMIT);

  // If the other side has touched neither folder, the merge is the same without following the rename.
  const followed = pairing.renames.filter(({ from, to }) => !from.isOneSided || !to.isOneSided);
  return { files: new Map(followed.map(({ from, to }) => [to.path, from.path])), ...moves.outcome() };
}

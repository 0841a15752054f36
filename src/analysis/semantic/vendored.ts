/**
 * Third-party source that is committed in bulk, such as a virtualenv. It uses none of the repository's own names, so it is
 * parsed only as far as other files import it, or if somebody else changes its folder too.
 */
import type { TreeChange } from "../../git/tree-diff.ts";
import { VENDORED_FILES_MIN } from "../../limits.ts";
import { groupBy } from "../../util/collections.ts";

const VENDOR_FOLDER =
  /^(?:[^/]+\/)*?(?:node_modules|bower_components|(?:site|dist)-packages|_?vendor|third[-_]?party)(?=\/)/;

/** Returns the outermost folder above a path whose name says that it holds third-party source. */
export function vendorFolderOf(path: string): string | undefined {
  return VENDOR_FOLDER.exec(path)?.[0];
}

/**
 * Leaves out the files that are added in bulk to such a folder, unless it `isShared`. A few files there may well be the
 * project's own, as in a shop that has vendors.
 */
export function withoutVendored(
  changes: readonly TreeChange[],
  isShared: (folder: string) => boolean = () => false,
): readonly TreeChange[] {
  if (changes.length < VENDORED_FILES_MIN) return changes;
  const added = groupBy(changes, ({ path, before }) => (before ? undefined : vendorFolderOf(path)));
  const vendored = new Set(
    [...added].flatMap(([folder, files]) =>
      folder && files.length >= VENDORED_FILES_MIN && !isShared(folder) ? files : [],
    ),
  );
  return changes.filter((change) => !vendored.has(change));
}

/** Searches all the Rust files of a tree, which only the confirmation of a fault can afford. */
import { mapAll } from "../../../git/errors.ts";
import { BRANCH_FILES_MAX } from "../../../limits.ts";
import type { FileTree } from "../language.ts";

/** Whether some file may pass a test. That is taken to be so when there are too many to read. */
export function someSource(files: FileTree, passes: (path: string) => boolean): boolean {
  const paths = files.allFiles().filter((path) => path.endsWith(".rs"));
  if (paths.length > BRANCH_FILES_MAX) return true;
  files.prefetch(paths);
  return mapAll(paths, passes).includes(true);
}

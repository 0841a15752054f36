/** Patch ids, with a cheap signature that rules out most commits before their files are fetched. */
import { Undecidable } from "../../git/errors.ts";
import type { Oid } from "../../git/object.ts";
import { type Patch, patchOf } from "../../git/patch-id.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import { hashText } from "../../util/hash.ts";

export interface SignedPatch extends Patch {
  readonly signature: number;
}

/** Hashes the changed paths. The result is never 0, which the commit graph uses for "not computed yet". */
export function pathSignature(changes: readonly TreeChange[]): number {
  return 1 + hashText(changes.map(({ path }) => path).join("\0"));
}

/** Returns the patch between two trees, or `null` when nothing changes or there is too much to compare. */
export function patchBetween(
  { objects, memo }: Pick<RepoReader, "objects" | "memo">,
  before: Oid,
  after: Oid,
): SignedPatch | null {
  return memo.remember(`patch ${before} ${after}`, () => {
    const changes = diffTrees(objects, before, after, BRANCH_FILES_MAX + 1);
    if (changes.length > BRANCH_FILES_MAX) return null;
    try {
      const patch = patchOf(objects, changes);
      return patch && { ...patch, signature: pathSignature(changes) };
    } catch (error) {
      if (error instanceof Undecidable) return null;
      throw error;
    }
  });
}

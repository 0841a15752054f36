/**
 * Tells what the uses that the base has gained in one file rely on. Many branches have the same older version of that file,
 * so those uses are judged once for all of them, and again only for a branch that disturbs something which they look up.
 */
import type { Oid } from "../../git/object.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { ReadLog } from "../../symbols/read-log.ts";
import { holdsOn, logged } from "./base-moves.ts";
import { openTree } from "./context.ts";
import { UseJudgements } from "./judged-uses.ts";

/** Returns the hashes of the lookups for the uses that are new since the tree `since`, or `null` if a file cannot be read. */
export function lookupsOfBaseFile(
  repo: RepoReader,
  base: BranchHead,
  since: Oid,
  path: string,
): readonly number[] | null {
  const log = new ReadLog();
  const [before, after] = [since, base.tree].map((root) =>
    openTree({ objects: repo.objects, memo: repo.memo, log }, root),
  );
  const judge = (): number[] | null => {
    const uses = after.changesSince(before, path)?.uses ?? [];
    const { lookups } = new UseJudgements().judge(new NameResolver(after), path, uses);
    return before.unreadable.size + after.unreadable.size > 0 ? null : [...lookups];
  };
  const key = `lookups ${before.entry(path)?.oid} ${after.entry(path)?.oid} ${path}`;
  return repo.memo.remember(key, () => logged(judge(), base, log), holdsOn(repo, base)).value;
}

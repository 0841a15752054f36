/**
 * Tells what the uses that the base has gained in one file rely on. Many branches have the same older version of that file,
 * so those uses are judged once for all of them, and again only for a branch that disturbs something which they look up.
 */
import type { Oid } from "../../git/object.ts";
import type { BranchHead, RepoReader } from "../../repo/reader.ts";
import { NameResolver } from "../../symbols/name-resolver.ts";
import { ReadLog } from "../../symbols/read-log.ts";
import { WORD_HASHES } from "../../symbols/words.ts";
import { holdsOn, logged } from "./base-moves.ts";
import { openTree } from "./context.ts";
import { UseJudgements } from "./judged-uses.ts";

export interface BaseFileLookups {
  readonly lookups: readonly number[];
  /** If the file or one that it imports cannot be read, the hashes of its words. They are `null` if they are not known either. */
  readonly words?: readonly number[] | null;
}

/** Judges the uses that the base's file at `path` has gained since the tree `since`. */
export function lookupsOfBaseFile(
  repo: RepoReader,
  base: BranchHead,
  since: Oid,
  path: string,
): BaseFileLookups {
  const log = new ReadLog();
  const [before, after] = [since, base.tree].map((root) =>
    openTree({ objects: repo.objects, memo: repo.memo, log }, root),
  );
  const judge = (): BaseFileLookups => {
    const uses = after.changesSince(before, path)?.uses ?? [];
    const { lookups } = new UseJudgements().judge(new NameResolver(after), path, uses);
    return {
      lookups: [...lookups],
      words: after.unreadable.size > 0 ? after.read(path, WORD_HASHES) : undefined,
    };
  };
  const key = `lookups ${before.entry(path)?.oid} ${after.entry(path)?.oid} ${path}`;
  return repo.memo.remember(key, () => logged(judge(), base, log), holdsOn(repo, base)).value;
}

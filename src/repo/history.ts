/** Walks back along a branch's first parents. */
import { decodeText, NO_BYTES } from "../git/bytes.ts";
import type { Oid } from "../git/object.ts";
import type { RepoReader } from "./reader.ts";

const RECENT_COMMITS = 5;
/** How far back history is searched for commits that are not board edits, or for the commit that moved a card. */
const SEARCHED_COMMITS_MAX = 20_000;

/** Returns the tip and the newest commits before it. Board edits are skipped, since many projects run no CI for them. */
export function recentCommits(repo: RepoReader, tip: Oid): Oid[] {
  return repo.memo.remember(`recent ${tip}`, () => {
    const found: Oid[] = [];
    for (const sha of firstParents(repo, tip)) {
      const isBoardEdit = decodeText(repo.objects.read(sha)?.bytes ?? NO_BYTES).includes("\n\nboard: ");
      if ((sha === tip || !isBoardEdit) && found.push(sha) === RECENT_COMMITS) break;
    }
    return found;
  });
}

export function* firstParents({ objects }: RepoReader, tip: Oid): Generator<Oid> {
  for (let sha = tip, count = 0; sha && count < SEARCHED_COMMITS_MAX; count++) {
    yield sha;
    [sha] = objects.commit(sha).parents;
  }
}

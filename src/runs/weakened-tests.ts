/** Finds what a repair may have done to pass the checks without mending anything. */

import { decodeText } from "../git/bytes.ts";
import { mapAll, ObjectTooLarge } from "../git/errors.ts";
import type { Oid } from "../git/object.ts";
import { EMPTY_BLOB } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { displayPath } from "../git/path.ts";
import { isRegular } from "../git/tree.ts";
import type { TreeChange } from "../git/tree-diff.ts";
import { diffTrees } from "../git/tree-diff.ts";
import { BRANCH_FILES_MAX } from "../limits.ts";
import type { RepoReader } from "../repo/reader.ts";
import { firstFew } from "../util/wording.ts";

const PATHS_NAMED_MAX = 5;
const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|(^|\/)test_[^/]*$|[._-](tests?|spec)\.\w+$|Tests?\.\w+$/;
const CI_FILE =
  /^\.(github|gitea|forgejo)\/(workflows|actions)\/|^\.(circleci|buildkite|woodpecker|ci)\/|(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|\.drone\.yml|\.woodpecker\.ya?ml|azure-pipelines\.yml|Jenkinsfile)$/;
const SKIP =
  /\.(?:skip|only|todo|fixme)\b|\bx(?:it|test|describe)\(|\b(?:skipif|xfail|skipTest)\b|\.Skip(?:f|Now)?\(|#\[ignore|@(?:Disabled|Ignore)\b/g;
const TEST = /\b(?:it|test)(?:\.\w+)*\(|\bdef test|\bfunc Test|#\[(?:\w+::)?test|@(?:Parameterized)?Test\b/g;

/** Returns a clause for each kind of such change from `start` to `end`. What came in with `merged` is not the repair's. */
export function weakenedTests({ objects, graph }: RepoReader, start: Oid, end: Oid, merged: Oid): string[] {
  if (!graph.has(start)) return [];
  const [before, after] = [start, end].map((sha) => objects.commit(sha).tree);
  const theirs = objects.commit(graph.mergeBases([end], [merged])[0] ?? start).tree;
  const ancestor = objects.commit(graph.mergeBases([start], [merged])[0] ?? start).tree;
  const cameWithMerge = ({ path, after: entry }: TreeChange): boolean =>
    objects.entry(theirs, path)?.oid === entry?.oid && objects.entry(ancestor, path)?.oid !== entry?.oid;
  const changes = diffTrees(objects, before, after, BRANCH_FILES_MAX).filter(
    (change) => !cameWithMerge(change),
  );
  const tests = changes.filter(({ path }) => TEST_FILE.test(path) || path.endsWith(".rs"));
  const growths = mapAll(tests, (change) => ({ ...change, ...growthOf(objects, change) }));
  const clause = (words: string, some: readonly TreeChange[]): string[] =>
    some.length > 0
      ? [
          `it ${words} ${firstFew(
            some.map(({ path }) => displayPath(path)),
            PATHS_NAMED_MAX,
          )}`,
        ]
      : [];
  return [
    ...clause(
      "deleted tests in",
      growths.filter((each) => each.tests < 0 || (!each.after && TEST_FILE.test(each.path))),
    ),
    ...clause(
      "skipped tests in",
      growths.filter(({ skips }) => skips > 0),
    ),
    ...clause(
      "changed CI's configuration in",
      changes.filter(({ path }) => CI_FILE.test(path)),
    ),
  ];
}

function growthOf(objects: Objects, { before, after }: TreeChange): { tests: number; skips: number } {
  const oids = [before, after].map((entry) => (entry && isRegular(entry) ? entry.oid : EMPTY_BLOB));
  try {
    const [old, now] = objects.withBlobs(oids, (...contents) => contents.map((bytes) => decodeText(bytes)));
    const growth = (pattern: RegExp): number =>
      (now.match(pattern)?.length ?? 0) - (old.match(pattern)?.length ?? 0);
    return { tests: growth(TEST), skips: growth(SKIP) };
  } catch (error) {
    if (error instanceof ObjectTooLarge) return { tests: 0, skips: 0 };
    throw error;
  }
}

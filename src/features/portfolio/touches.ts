/** Finds the open branches that change the given files or folders. */

import { z } from "zod";
import { byName } from "../../analysis/analyze.ts";
import type { ComparedBranch } from "../../analysis/analyzed-branch.ts";
import { compareWithBase } from "../../analysis/base/compare-with-base.ts";
import { pullNumbersOf } from "../../analysis/branches/pull-requests.ts";
import { selectBranches } from "../../analysis/branches/select-branches.ts";
import { TrialMerges } from "../../analysis/trial-merges.ts";
import { isBinary } from "../../git/bytes.ts";
import { patchHunks } from "../../git/diff/hunks.ts";
import { splitLines } from "../../git/diff/split-lines.ts";
import { mapAll, ObjectTooLarge } from "../../git/errors.ts";
import { EMPTY_TREE, type Oid } from "../../git/object.ts";
import type { Objects } from "../../git/objects.ts";
import { comparePaths, displayPath, joinPath } from "../../git/path.ts";
import { isRegular, isTree, type TreeEntry } from "../../git/tree.ts";
import { diffTrees, type TreeChange } from "../../git/tree-diff.ts";
import type { Work } from "../../jobs/work.ts";
import { REPORT_BRANCHES_MAX, TOUCHED_FILES_MAX } from "../../limits.ts";
import type { RepoReader } from "../../repo/reader.ts";
import type { RepoConfig } from "../../settings/repo-config.ts";
import { Count, Sha } from "../../t2c/evidence.ts";

const TouchedFile = z.object({
  path: z.string(),
  change: z.enum(["added", "modified", "deleted"]),
  lines: z
    .array(z.object({ from: z.int(), to: z.int() }))
    .optional()
    .describe(
      "With `lines`, of a modified text file: the first changed stretches, as the branch numbers them",
    ),
});

const STRETCHES_MAX = 20;

export const Touches = z
  .object({
    base: z.object({ name: z.string(), sha: Sha }),
    branches: z.array(
      z.object({
        name: z.string(),
        headSha: Sha,
        committedAt: z.iso.datetime(),
        pullRequests: z.array(z.int()),
        fileCount: Count,
        files: z.array(TouchedFile).describe(`The first ${TOUCHED_FILES_MAX}`),
      }),
    ),
    unknown: z
      .array(z.object({ name: z.string(), why: z.string() }))
      .describe("Branches of which it is not known whether they do"),
    notInBase: z.array(z.string()).describe("The given paths that the base lacks: new, or misspelt"),
  })
  .meta({ id: "Touches" });

export type Touches = z.infer<typeof Touches>;
type TouchedFile = z.infer<typeof TouchedFile>;

export interface TouchesRequest {
  readonly kind: "touches";
  /** Paths from the root, with no slash at either end. The empty path is the root. */
  readonly paths: readonly string[];
  readonly base?: string;
  readonly lines?: boolean;
}

export async function* findTouches(
  repo: RepoReader,
  config: RepoConfig,
  request: TouchesRequest,
): Work<Touches> {
  const { paths } = request;
  const { base, heads, omitted } = yield* selectBranches(repo, config, request, REPORT_BRANCHES_MAX);
  const compared = yield* compareWithBase(repo, base, heads);
  const open = compared.filter(({ landed }) => !landed).sort(byName);
  const pulls = pullNumbersOf(config);
  const found = yield* repo.runEach("comparing paths", open, (branch) => {
    const files = touchedFiles(new TrialMerges(repo, base), branch, paths);
    return {
      name: branch.name,
      headSha: branch.sha,
      committedAt: new Date(branch.time * 1000).toISOString(),
      pullRequests: pulls.get(branch.name) ?? [],
      fileCount: files.length,
      files: mapAll(files.slice(0, TOUCHED_FILES_MAX), (file) =>
        request.lines ? { ...file, lines: changedLines(repo.objects, branch, file.path) } : file,
      ),
    };
  });
  const unmerged = open.flatMap(({ name, unknown }, index) =>
    unknown && found[index].fileCount === 0
      ? {
          name,
          why: `It may change them under older names, since it could not be merged. ${displayPath(unknown.path)}: ${unknown.why}.`,
        }
      : [],
  );
  return {
    base: { name: base.name, sha: base.sha },
    branches: found.filter(({ fileCount }) => fileCount > 0),
    unknown: [...omitted, ...unmerged].sort(byName),
    notInBase: paths.filter((path) => !repo.objects.entry(base.tree, path)),
  };
}

/**
 * Returns the files under `paths` that the branch changed since it forked, or that landing it would change.
 * The two differ when the base has since moved a file.
 */
function touchedFiles(trial: TrialMerges, branch: ComparedBranch, paths: readonly string[]): TouchedFile[] {
  const { objects, base } = trial;
  const spans = [[objects.commit(branch.mergeBase).tree, branch.tree]];
  const merged = branch.behindBy > 0 ? trial.merge(base, branch) : undefined;
  if (merged && merged.result !== "unknown") spans.unshift([base.tree, merged.tree]);
  const changes = spans.flatMap(([before, after]) =>
    paths.flatMap((path) => changesAt(objects, before, after, path)),
  );
  return [...new Map(changes.map((change) => [change.path, change])).values()]
    .sort((a, b) => comparePaths(a.path, b.path))
    .map(({ path, before, after }) => ({
      path: displayPath(path),
      change: before && after ? "modified" : after ? "added" : "deleted",
    }));
}

/** Lines that were only taken out count as the line that follows them. */
function changedLines(
  objects: Objects,
  { mergeBase, tree }: ComparedBranch,
  path: string,
): TouchedFile["lines"] {
  const [before, after] = [objects.commit(mergeBase).tree, tree].map((root) => objects.entry(root, path));
  if (!before || !after || !isRegular(before) || !isRegular(after)) return undefined;
  objects.need([before.oid, after.oid]);
  try {
    return objects.withBlobs([before.oid, after.oid], (...contents) => {
      if (contents.some(isBinary)) return undefined;
      const [old, now] = splitLines(...contents);
      const hunks = patchHunks(old, now).slice(0, STRETCHES_MAX);
      return hunks.map(({ b0, b1 }) => ({ from: b0 + 1, to: Math.max(b0 + 1, b1) }));
    });
  } catch (error) {
    if (error instanceof ObjectTooLarge) return undefined;
    throw error;
  }
}

/** Returns the changes at or under `path`, where either tree may have a file, a folder or nothing. */
function changesAt(objects: Objects, beforeRoot: Oid, afterRoot: Oid, path: string): TreeChange[] {
  const entries = [objects.entry(beforeRoot, path), objects.entry(afterRoot, path)];
  const [from, to] = entries.map((entry) => (entry && isTree(entry) ? entry.oid : EMPTY_TREE));
  const within = diffTrees(objects, from, to).map((change) => ({
    ...change,
    path: joinPath(path, change.path),
  }));
  const [before, after] = entries.map((entry): TreeEntry | undefined => (isTree(entry) ? undefined : entry));
  const same = before?.oid === after?.oid && before?.mode === after?.mode;
  return same ? within : [{ path, before, after }, ...within];
}

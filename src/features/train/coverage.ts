/** Reads from the base's workflow files whether CI will run for a train. */

import { parse } from "yaml";
import { z } from "zod";
import { trainBranch } from "../../git/branch-name.ts";
import { decodeText } from "../../git/bytes.ts";
import { globMatcher } from "../../git/glob.ts";
import { displayPath } from "../../git/path.ts";
import { isRegular, isTree } from "../../git/tree.ts";
import type { Work } from "../../jobs/work.ts";
import type { RepoWriter } from "../../repo/writer.ts";

const FOLDERS = [".github/workflows", ".gitea/workflows", ".forgejo/workflows"];

const Patterns = z.union([z.string().transform((one) => [one]), z.array(z.string())]).optional();
const Filter = z.object({ branches: Patterns, "branches-ignore": Patterns, tags: Patterns }).nullable();
const Workflow = z.object({
  on: z.union([
    Patterns.unwrap().transform((events) => Object.fromEntries(events.map((event) => [event, null]))),
    z.object({ push: Filter.optional(), pull_request: Filter.optional() }),
  ]),
});

/** Lists the base's workflow files, and those of them that a train's push or pull request starts. */
export async function* readWorkflows({
  repo,
  base,
}: RepoWriter): Work<{ all: string[]; covering: string[] }> {
  yield* repo.fetchHistory([base.sha]);
  const { objects } = repo;
  const files = FOLDERS.flatMap((folder) => {
    const entry = objects.entry(objects.commit(base.sha).tree, folder);
    const entries = entry && isTree(entry) ? objects.tree(entry.oid).entries() : [];
    return entries.filter((each) => isRegular(each) && /\.ya?ml$/.test(each.name));
  });
  const covers = yield* repo.runEach("reading workflows", files, ({ oid }) =>
    coversTrains(objects.withBlobs([oid], decodeText), base.name),
  );
  const all = files.map(({ name }) => displayPath(name));
  return { all, covering: all.filter((_, index) => covers[index]) };
}

export function coversTrains(text: string, base: string): boolean {
  const on = Workflow.safeParse(parse(text, { logLevel: "silent" })).data?.on;
  return admits(on?.push, trainBranch(1)) || admits(on?.pull_request, base);
}

/** The last pattern that matches decides, and one that starts with `!` refuses. */
function admits(filter: z.infer<typeof Filter> | undefined, branch: string): boolean {
  if (!filter) return filter === null;
  const matches = (patterns: readonly string[]): boolean =>
    patterns.findLast((pattern) => globMatcher(pattern.replace(/^!/, ""))(branch))?.startsWith("!") === false;
  if (filter.branches) return matches(filter.branches);
  return filter["branches-ignore"] ? !matches(filter["branches-ignore"]) : !filter.tags;
}

/** Pushes a run's work: to its branch, or to a ref that keeps it when it cannot be delivered. */

import { join } from "node:path";
import { Failure } from "../util/failure.ts";
import { type Checkout, gitFailure, gitWords, rangeOf } from "./checkout.ts";
import { namePaths } from "./left-out.ts";
import type { RunWork } from "./own-work.ts";
import type { ProcessResult } from "./process.ts";

const PUSHES_MAX = 3;

/** Refusals that no second try can cure, in the words of GitHub, GitLab and Gitea. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [
    /refusing to allow .* workflow/i,
    "The push was refused, since it changes a workflow file. Give the runner's git token the workflow scope, or write access to Workflows.",
  ],
  [
    /verified signatures|must be signed|unverified commit/i,
    "The push was refused, since the branch takes only signed commits. Set commit.gpgSign, and a user.signingKey that the forge knows, in the runner's git.",
  ],
];

/** Moves the run's branch from `start` to `commit`. What someone else pushed meanwhile is merged, never overwritten. */
export async function pushToBranch(checkout: Checkout, start: string, commit: string): Promise<void> {
  const ref = `refs/heads/${checkout.claim.branch}`;
  for (let [pushes, expected, tip] = [1, start, commit]; ; pushes++) {
    // `tip` descends from `expected`, so this forces nothing. It notices a branch that was reset or deleted.
    const lease = `--force-with-lease=${ref}:${expected}`;
    const push = await checkout.tryGit(["push", "--quiet", lease, "origin", `${tip}:${ref}`]);
    if (push.exitCode === 0) return;
    const remedy = REMEDIES.find(([words]) => words.test(push.stderr))?.[1];
    if (remedy) throw new Failure(`The git host said: ${gitWords(push)}\n${remedy}`);
    if (pushes === PUSHES_MAX) throw gitFailure("push", push);
    expected = await fetchTip(checkout, ref, push);
    // The repair was made for one commit, and whoever pushed may have mended it.
    if (checkout.claim.headSha && expected !== start && expected !== tip)
      throw new Failure("Someone pushed to the branch while the agent worked.");
    if (!(await checkout.isAncestor(start, expected)))
      throw new Failure("Someone rewrote the branch while the agent worked.");
    if (!(await checkout.isAncestor(expected, tip))) tip = await merge(checkout, tip, expected);
  }
}

async function fetchTip(checkout: Checkout, ref: string, push: ProcessResult): Promise<string> {
  const { exitCode, stderr } = await checkout.tryGit(["fetch", "--quiet", "origin", ref]);
  if (exitCode === 0) return checkout.commitsIn("FETCH_HEAD")[0];
  throw stderr.includes("couldn't find remote ref")
    ? new Failure("Someone deleted the branch while the agent worked.")
    : gitFailure("push", push);
}

/** Merges in a work tree of its own, since the agent's folder holds files that were left out. */
async function merge(checkout: Checkout, ours: string, theirs: string): Promise<string> {
  const folder = join(checkout.root, `merge-${theirs}`);
  const noHooks = ["-c", "core.hooksPath=/dev/null"];
  const added = await checkout.tryGit([...noHooks, "worktree", "add", "--quiet", "--detach", folder, ours]);
  if (added.exitCode !== 0) throw gitFailure("worktree", added);
  const message = `Merge what was pushed to ${checkout.claim.branch} during the run`;
  const exit = await checkout.tryGit([...noHooks, "merge", "--ff", "-m", message, theirs], { folder });
  if (exit.exitCode === 0) return checkout.git(["rev-parse", "HEAD"], { folder });
  const paths = await checkout.list(["diff", "--name-only", "-z", "--diff-filter=U"], { folder });
  throw paths.length > 0
    ? new Failure(`The work conflicts in ${namePaths(paths)} with what was pushed to the branch meanwhile.`)
    : gitFailure("merge", exit);
}

/**
 * Saves work that was not delivered where it outlasts the runner's computer, which in CI is gone after the job.
 * Returns the words for that place.
 */
export async function saveWork(checkout: Checkout, { tips, foreign }: RunWork): Promise<string> {
  const first = `refs/branchyard/stopped/${checkout.claim.id}`;
  const refs = tips.map((_, index) => (index === 0 ? first : `${first}-${index + 1}`));
  for (const [index, ref] of refs.entries()) await checkout.git(["update-ref", ref, tips[index]]);
  // The bundle comes first, since a push to a host that is down may use up all the time that there is.
  const bundle = join(checkout.root, "work.bundle");
  await checkout.git(["bundle", "create", "--quiet", bundle, "--stdin"], { input: rangeOf(refs, foreign) });
  const push = await checkout.tryGit(["push", "--quiet", "origin", ...refs.map((ref) => `${ref}:${ref}`)]);
  if (push.exitCode !== 0) return bundle;
  return `${first}${refs.length > 1 ? ` (to -${refs.length})` : ""} on the remote`;
}

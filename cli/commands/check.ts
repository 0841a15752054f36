/** `branchyard check`: exits with an error if a branch conflicts with the base or another branch. */

import { existsSync } from "node:fs";
import type { Command } from "commander";
import { subjectOfUnknown } from "../../src/analysis/report/wording.ts";
import { count } from "../../src/util/wording.ts";
import { worktreeAround } from "../background/client.js";
import { tryGit } from "../git/run.ts";
import { resolveUserPath } from "../paths.js";
import { type RepositoryConnection, repositoryCommand, type ServiceFlags } from "../service/connect.ts";
import { usesRunningService, withRepository } from "../service/running-or-temporary.ts";
import { bold, type OutputLine, show, state } from "../terminal/output.ts";
import { conflictRows, section } from "../terminal/render-report.ts";
import { StatusLine } from "../terminal/status-line.ts";
import { EXIT, Failure } from "../util/failure.ts";
import { worktreeSection } from "../worktrees/annotate.ts";
import type { WorktreeState } from "../worktrees/worktrees.ts";
import { type CheckVerdict, judgeBranch } from "./check-verdict.ts";
import { WORKTREES_OPTION } from "./worktrees.ts";

const HEADS = "refs/heads/";

interface CheckOptions extends ServiceFlags {
  readonly in?: string;
  readonly base?: string;
  readonly baseOnly?: boolean;
  readonly worktrees?: boolean;
  readonly allowUnknown?: boolean;
}

export function addCheck(program: Command): void {
  repositoryCommand(program, "check", "fail if a branch conflicts with the base or another branch")
    .argument("[branch]", "(default: the one that is checked out)")
    .option(
      "--in <path-or-URL>",
      "needs no service (default: the service's repository if one is named, else this folder)",
    )
    .option("--base <branch>", "compare with this branch instead of the usual base")
    .option(...WORKTREES_OPTION)
    .option("--base-only", "leave the other branches out")
    .option("--allow-unknown", "exit with 0 when no conflict is found but something is unknown")
    .addHelpText(
      "after",
      `\nExit codes:\n  0 no conflict   ${EXIT.failure} failed   ${EXIT.conflict} conflict   ${EXIT.unknown} unknown`,
    )
    .action(check);
}

async function check(branch: string | undefined, options: CheckOptions): Promise<void> {
  const folder = resolveUserPath(options.in ?? ".");
  const { base, worktrees } = options;
  const root = worktrees && branch === undefined ? worktreeAround(folder)?.root : undefined;
  const named = (
    root ? (tryGit(folder, ["symbolic-ref", "--quiet", "HEAD"]) ?? "") : (branch ?? checkedOut(folder))
  ).replace(/^refs\/heads\//, "");
  const [verdict, states] = await withRepository(
    options.in,
    options,
    { base, worktrees, checked: named },
    async (connection, readStates) => {
      // The base's own worktree, and a detached one, are compared under other names.
      const own =
        root === undefined
          ? undefined
          : readStates().find(({ path, uncommitted }) => path === root && (uncommitted || !named));
      const found = await fetchVerdict(connection, own?.branch ?? named, options);
      return [worktrees ? withUnreadWorktrees(found, readStates(), options) : found, readStates()] as const;
    },
  );
  if (!worktrees && usesRunningService(options.in, options))
    refuseUnpushed(folder, verdict, branch === undefined);
  // `--allow-unknown` does not cover a branch that was never compared.
  const allowed = options.allowUnknown && verdict.sha !== null;
  if (verdict.result === "conflict") process.exitCode = EXIT.conflict;
  else if (verdict.result === "unknown" && !allowed) process.exitCode = EXIT.unknown;
  show(options, { ...verdict, worktrees: states.length > 0 ? states : undefined }, [
    ...render(verdict),
    ...worktreeSection(states),
  ]);
}

/** A worktree whose files were not read may hold a conflict. */
function withUnreadWorktrees(
  verdict: CheckVerdict,
  states: readonly WorktreeState[],
  { baseOnly }: CheckOptions,
): CheckVerdict {
  const unread = states.filter(
    ({ isRead, branch }) =>
      !isRead &&
      (branch === verdict.branch || (!baseOnly && verdict.result !== "base" && verdict.result !== "landed")),
  );
  const unknown = [
    ...verdict.unknown,
    ...unread.map(({ branch, notes }) => ({ about: branch, why: notes.join(" ") })),
  ];
  return {
    ...verdict,
    unknown,
    result: unread.length > 0 && verdict.result !== "conflict" ? "unknown" : verdict.result,
  };
}

function checkedOut(folder: string): string {
  const ref = existsSync(folder) && tryGit(folder, ["symbolic-ref", "--quiet", "HEAD"]);
  if (!ref) throw new Failure("No branch is checked out here. Name the branch to check.");
  return ref;
}

function fetchVerdict(
  { client, repository }: RepositoryConnection,
  name: string,
  { base, baseOnly }: CheckOptions,
): Promise<CheckVerdict> {
  return new StatusLine().during(async (progressOptions) => {
    const among = async (branches?: string[]): Promise<CheckVerdict> =>
      judgeBranch(await client.getReport(repository, { base, branches, ...progressOptions }), name);
    const verdict = await among(baseOnly ? [name] : undefined);
    if (verdict.sha !== null || baseOnly) return verdict;
    // The service says why a branch is missing only when it is asked for that branch by name.
    const alone = await among([name]);
    return alone.sha === null ? alone : verdict;
  });
}

/**
 * Throws if the checkout has commits that the service did not see. Its verdict must not pass for a verdict on
 * those.
 */
function refuseUnpushed(folder: string, { branch, sha, result }: CheckVerdict, isCheckedOut: boolean): void {
  if (sha === null || result === "base") return;
  const succeeds = (...args: string[]): boolean => tryGit(folder, args) !== undefined;
  // A branch given by name may belong to another repository. Then the folder does not have its commit.
  if (!isCheckedOut && !(succeeds("cat-file", "-e", sha) && succeeds("show-ref", "--verify", HEADS + branch)))
    return;
  if (succeeds("merge-base", "--is-ancestor", HEADS + branch, sha)) return;
  throw new Failure(
    `The service sees ${branch} at ${sha.slice(0, 7)}, and this checkout has it elsewhere. Push or pull it, or check this checkout with --in .`,
  );
}

function render({ result, branch, sha, base, next, others, conflicts, unknown }: CheckVerdict): OutputLine[] {
  if (result === "base") return [`${branch} is the base, so there is nothing to check it against.`];
  const against = `${base.name} ${base.sha.slice(0, 7)} and ${count(others, "other branch", "other branches")}`;
  return [
    [
      state(result),
      sha ? `: ${branch} ${sha.slice(0, 7)}, against ${against}` : `: ${branch} was not compared`,
    ],
    ...(next ? [["Next: ", bold(next.step), `. ${next.text}`]] : []),
    ...section(
      "Conflicts",
      conflicts.flatMap((one) => conflictRows(branch, one.with, one.paths, one.findings)),
    ),
    ...section(
      "Unknown",
      unknown.map(({ about, why }) => [subjectOfUnknown(about), why]),
    ),
  ];
}

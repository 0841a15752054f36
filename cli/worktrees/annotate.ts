/** Adds to the service's answers what only this computer knows: which branches are worktrees. */
import { codeSpan, printable } from "../../src/util/wording.ts";
import type { OutputLine } from "../terminal/output.ts";
import { section } from "../terminal/render-report.ts";
import type { WorktreeState } from "./worktrees.ts";

type Annotated<Branch> = Branch & { uncommitted?: boolean; path?: string };

export function withWorktrees<Answer extends { branches: { name: string; next?: { text: string } }[] }>(
  answer: Answer,
  states: readonly WorktreeState[],
): Omit<Answer, "branches"> & {
  branches: Annotated<Answer["branches"][number]>[];
  worktrees?: readonly WorktreeState[];
} {
  const branches = answer.branches.map((branch) => {
    const state = states.find((each) => each.branch === branch.name);
    if (!state) return branch;
    const { uncommitted, isRead, path, notes } = state;
    const next =
      branch.next && !isRead
        ? { ...branch.next, text: `${branch.next.text} Its worktree is ${path}. ${notes.join(" ")}` }
        : branch.next;
    return { ...branch, next, path, uncommitted: uncommitted && isRead };
  });
  return { ...answer, branches, worktrees: states.length > 0 ? states : undefined };
}

/** Returns the worktrees about which there is something to say, each as a branch, a path and that. */
export function worktreeRows(states: readonly WorktreeState[]): [string, string, string][] {
  return states
    .filter(({ uncommitted, notes }) => uncommitted || notes.length > 0)
    .map(({ branch, path, uncommitted, isRead, notes }) => [
      branch,
      path,
      [...(uncommitted && isRead ? ["Uncommitted."] : []), ...notes].join(" "),
    ]);
}

export function worktreeSection(states: readonly WorktreeState[]): OutputLine[] {
  return section("Worktrees", worktreeRows(states));
}

export function worktreeMarkdown(states: readonly WorktreeState[]): string {
  const items = worktreeRows(states).map(
    (row) => `- ${row.map((cell) => codeSpan(printable(cell))).join(" ")}\n`,
  );
  return items.length > 0 ? `\n## Worktrees\n\n${items.join("")}` : "";
}

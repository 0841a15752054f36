/** A repository with an agent's branch, and the actions of that agent and its compactors. */
import { BoardRepo } from "./board-repo.ts";

export const BRANCH = "agents/a";
export const EVERY_FOUR = { branches: ["agents/*"], trigger: "every_n_commits", n: 4, keepRecent: 1 };

export function messageFile(step) {
  return `messages/${String(step).padStart(3, "0")}-step.md`;
}

/** Returns a repository in which the agent `a` has founded its branch and committed four steps. */
export async function openAgent(service, settings = {}, files = {}) {
  const repo = await BoardRepo.open(service, files, { compaction: EVERY_FOUR, ...settings });
  const { repository } = repo;
  let steps = 0;
  const agent = Object.assign(repo, {
    step: (changes) => repository.commit(BRANCH, changes ?? { [messageFile(++steps)]: `step ${steps}\n` }),
    boundary: (body) => repo.post("checkpoints/a/boundary", body),
    files: (revision = BRANCH) => repo.git.lines(["ls-tree", "-r", "--name-only", revision]),
    backups: () => repo.git.lines(["for-each-ref", "--format=%(objectname)", "refs/branchyard/backup/"]),
    /** Claims and finishes the compactor's run. By default, a summary replaces the second and third message. */
    async compact({
      changes = { "summary/001.md": "So far.\n", [messageFile(2)]: null, [messageFile(3)]: null },
      exitCode = 0,
    } = {}) {
      const run = await repo.claim();
      repository.commit(run.branch, changes);
      await repo.post(`runs/${run.id}/finish`, { exitCode, output: "Done." });
      return run;
    },
  });
  repository.commit(BRANCH, {}, { from: "main", message: "step 001: dispatch [a]" });
  for (let count = 0; count < 4; count++) agent.step();
  return agent;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { GIT_ENVIRONMENT } from "../../bench/oracle/git.ts";
import { PROJECT_ROOT } from "../../cli/paths.js";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BoardRepo, boardOf } from "./board-repo.ts";

/** Runs the real `branchyard runner` until the test ends, with a token for the repository at `path`. */
export async function startRunner(service, path, args, env = {}) {
  const { token } = await service.issueToken(path, "runner");
  const folder = scratchFolder("runner");
  const child = spawn(
    process.execPath,
    [join(PROJECT_ROOT, "cli/launch.js"), "runner", "--url", service.url, ...args],
    {
      env: { ...GIT_ENVIRONMENT, BRANCHYARD_TOKEN: token, ANOTHER_NAME: token, TMPDIR: folder.path, ...env },
    },
  );
  const runner = {
    token,
    output: "",
    exit: once(child, "close").then(([code]) => code),
    kill: (signal) => child.kill(signal),
    /** The clone of the first run, as the runner's log names it. */
    clone: () => /started on \S+, in (.*)/.exec(runner.output)?.[1],
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      runner.output += chunk;
    });
  }
  onTestFinished(async () => {
    child.kill();
    await runner.exit;
    folder.remove();
  });
  return runner;
}

/** Starts phase 10, by default with one card, and a runner for it. `prepare` is called before the runner starts. */
export async function startPhase(service, args, { files = boardOf(1), settings, env, prepare } = {}) {
  const repo = await BoardRepo.open(service, files, settings);
  await repo.run();
  await prepare?.(repo);
  return { repo, runner: await startRunner(service, repo.remote.path, args, env) };
}

/** Returns the refs to which runners have saved work that they did not deliver. */
export function savedRefs(repo) {
  return repo.git.lines(["for-each-ref", "--format=%(refname)", "refs/branchyard/stopped/"]);
}

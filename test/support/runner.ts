import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { GIT_ENVIRONMENT } from "../../bench/oracle/git.ts";
import { PROJECT_ROOT } from "../../cli/paths.js";
import { shellCommand } from "../../cli/runner/agents.ts";
import { Runner } from "../../cli/runner/runner.ts";
import { scratchFolder } from "../../cli/util/scratch-folder.ts";
import { BoardRepo, boardOf } from "./board-repo.ts";

/** Runs the real `branchyard runner` until the test ends, with a token for the repository at `path`. */
export async function startRunner(service, path, args, env = {}) {
  const token = env.BRANCHYARD_TOKEN ?? (await service.issueToken(path, "runner")).token;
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
    clone: () => cloneIn(runner.output),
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

/** Performs one run with the real runner in this process, which spares the command's start. */
export async function takeOneRun(service, path, command, setup, env = {}) {
  const { token } = await service.issueToken(path, "runner");
  const folder = scratchFolder("runner");
  onTestFinished(() => folder.remove());
  const log = [];
  const runner = new Runner({
    url: service.url,
    token,
    repository: path.replace("/v1/repos/", ""),
    name: "test",
    agent: { command: () => shellCommand(command) },
    setup,
    log: (line) => log.push(line),
  });
  for (const [name, value] of Object.entries({ ...GIT_ENVIRONMENT, TMPDIR: folder.path, ...env }))
    vi.stubEnv(name, value);
  const outcome = await runner.takeOne().finally(() => vi.unstubAllEnvs());
  const output = log.join("\n");
  return { outcome, output, clone: () => cloneIn(output) };
}

/** Returns the clone of the first run, as the runner's log names it. */
function cloneIn(log) {
  return /started on \S+, in (.*)/.exec(log)?.[1];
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

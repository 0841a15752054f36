import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { GIT_ENVIRONMENT } from "../../bench/oracle/git.ts";
import { PROJECT_ROOT } from "../../cli/paths.js";

/** Runs the real `branchyard runner` until the test ends, with a token for the repository at `path`. */
export async function startRunner(service, path, args, env = {}) {
  const { token } = await service.issueToken(path, "runner");
  const child = spawn(
    process.execPath,
    [join(PROJECT_ROOT, "cli/launch.js"), "runner", "--url", service.url, ...args],
    {
      env: { ...GIT_ENVIRONMENT, BRANCHYARD_TOKEN: token, ANOTHER_NAME: token, ...env },
    },
  );
  const runner = { token, output: "", exit: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      runner.output += chunk;
    });
  }
  onTestFinished(() => child.kill() && runner.exit);
  return runner;
}

/** Runs the real `branchyard` command. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { GIT_ENVIRONMENT } from "../../bench/oracle/git.ts";
import { PROJECT_ROOT } from "../../cli/paths.js";

export const LAUNCH = join(PROJECT_ROOT, "cli/launch.js");

/** The environment, without the variables that the developer's shell or npm may have set. */
export const CLEAN_ENVIRONMENT = Object.fromEntries(
  Object.entries(GIT_ENVIRONMENT).filter(
    ([name]) => !/^(BRANCHYARD_|(PORT|HOST|INIT_CWD|NO_COLOR|FORCE_COLOR)$)/.test(name),
  ),
);

export async function runProgram(program, args, { env = {}, cwd = undefined, input = "" } = {}) {
  const child = spawn(program, args, { cwd, env: { ...CLEAN_ENVIRONMENT, ...env } });
  onTestFinished(() => void child.kill());
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

export function branchyard(args, options) {
  return runProgram(process.execPath, [LAUNCH, ...args], options);
}

/** Returns ways to run the command as the admin of `service`, on the repository at `path`. */
export function commandFor(service, path = "") {
  const env = {
    BRANCHYARD_URL: service.url,
    BRANCHYARD_TOKEN: service.token,
    BRANCHYARD_REPO: path.replace("/v1/repos/", ""),
  };
  const run = (args, options = {}) => branchyard(args, { ...options, env: { ...env, ...options.env } });
  /** Runs a command with `--json` and returns its parsed output, or throws if it fails. */
  const json = async (args, options) => {
    const { status, stdout, stderr } = await run([...args, "--json"], options);
    if (status !== 0) throw new Error(`Exit code ${status}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { env, run, json };
}

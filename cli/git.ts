/** Runs the user's own git. */
import { spawnSync } from "node:child_process";
import { Failure } from "./failure.ts";

export interface GitOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: Uint8Array;
  /** `latin1` keeps bytes as they are, which ref names need. */
  readonly encoding?: "utf8" | "latin1";
}

/** Inside a hook or an alias git sets these, and they would point our git at another repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|PREFIX|PROTOCOL|\w*OBJECT_DIRECTOR\w+)$/;

export function gitEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

/** Git's output without the final newline. */
export function git(folder: string, args: readonly string[], options: GitOptions = {}): string {
  const { ok, output, errors } = run(folder, args, options);
  if (!ok) throw new Failure(`git ${args[0]} failed in ${folder}: ${errors}`);
  return output;
}

/** For questions to which git says no by its exit code. */
export function tryGit(
  folder: string,
  args: readonly string[],
  options: GitOptions = {},
): string | undefined {
  const { ok, output } = run(folder, args, options);
  return ok ? output : undefined;
}

function run(folder: string, args: readonly string[], { env, input, encoding = "utf8" }: GitOptions) {
  const { error, status, stdout, stderr } = spawnSync("git", ["-C", folder, ...args], {
    env: { ...gitEnvironment(), LC_ALL: "C", ...env },
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (error) throw new Failure(`Cannot run git (${error.message}). Install git and put it on PATH.`);
  return {
    ok: status === 0,
    output: stdout.toString(encoding).replace(/\n$/, ""),
    errors: stderr.toString().trim(),
  };
}

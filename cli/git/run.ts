/** Runs the user's own git. */
import { spawnSync } from "node:child_process";
import { Failure } from "../util/failure.ts";

export interface GitOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: Uint8Array;
  /** `latin1` keeps bytes as they are. Ref names need that, since they may not be UTF-8. */
  readonly encoding?: "utf8" | "latin1";
}

/**
 * Git sets these variables inside a hook or an alias. They would point our git commands at the wrong
 * repository.
 */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|PREFIX|PROTOCOL|\w*OBJECT_DIRECTOR\w+)$/;

export function gitEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

/** Runs git and returns its output without the final newline. Throws if git fails. */
export function git(folder: string, args: readonly string[], options: GitOptions = {}): string {
  const { ok, output, errors } = run(folder, args, options);
  if (!ok)
    throw new Failure(
      `git ${args.find((word) => /^[a-z-]+$/.test(word) && word !== "-c")} failed in ${folder}: ${errors}`,
    );
  return output;
}

/** Like `git`, but returns `undefined` if git fails. For commands that say "no" by their exit code. */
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

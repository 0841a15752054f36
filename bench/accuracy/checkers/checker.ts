/** A compiler or type checker that judges a work tree. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface Checker {
  /** Whether one error can hide others. A tree with any error is then no baseline for another. */
  readonly stopsEarly?: boolean;
  /** Whether it is quicker when it is given a `focus`. */
  readonly focuses?: boolean;
  /**
   * Returns the errors of the work tree at `folder`, each starting with its path. With a `focus`, it need only
   * check those files.
   */
  compile(folder: string, focus?: readonly string[]): string[] | Promise<string[]>;
  close?(): void;
}

/** The kind of an error after which the checker gave up, so that the tree has no verdict. */
export const FATAL = "fatal";

/** Ends an error of a second configuration. Many projects do not keep theirs working, and it then counts for nothing. */
export const IN_SECOND_BUILD = " (in the second build)";

export function isOfSecondBuild(error: string): boolean {
  return error.endsWith(IN_SECOND_BUILD);
}

export function formatError(path: string, line: number | string, kind: string, message: string): string {
  return `${path}:${line}: [${kind}] ${message.replace(/\s+/g, " ")}`;
}

export function kindOf(error: string): string {
  return /^\S+ \[(.+?)\] /.exec(error)?.[1] ?? "other";
}

export function pathOf(error: string): string {
  return error.replace(/^vet: (\.\/)?/, "").split(":")[0];
}

/** Returns what stays equal when an error moves within its file. */
export function identityOf(error: string): string {
  return error.replace(/(:|line )\d+/g, "");
}

/**
 * Keeps a checker running, since starting it costs more than a check. It reads a folder from each line of its
 * input, with any focus after tabs, and answers with an error on each line and then an empty line.
 */
export function resident(command: string, args: readonly string[]): Checker {
  let child: ChildProcessWithoutNullStreams | undefined;
  let lines: AsyncIterator<string>;
  return {
    async compile(folder, focus = []) {
      if (!child) {
        child = spawn(command, args);
        child.stderr.pipe(process.stderr);
        lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      }
      child.stdin.write(`${[folder, ...focus].join("\t")}\n`);
      const errors: string[] = [];
      for (;;) {
        const { done, value } = await lines.next();
        if (done) throw new Error(`${command} stopped before it gave its verdict.`);
        if (value === "") return errors;
        errors.push(value);
      }
    },
    close: () => child?.stdin.end(),
  };
}

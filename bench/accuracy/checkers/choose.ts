/** The checkers by name. They bring their own configuration, so that they read any commit of a project. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { PROJECT_ROOT } from "../../../cli/paths.js";
import { runTool } from "../dialects/dialect.ts";
import { type Checker, FATAL, formatError, resident } from "./checker.ts";
import { pytest } from "./pytest.ts";
import { cargo, rustc } from "./rust.ts";
import { tsc } from "./tsc.ts";

const HERE = join(PROJECT_ROOT, "bench/accuracy/checkers");

type Make = (folders: readonly string[], flags: readonly string[]) => Checker;

/** Each judge, with the extensions of the files that it reads. */
export const JUDGES: Readonly<Record<string, { readonly extensions: string[]; readonly make: Make }>> = {
  tsc: { extensions: [".ts", ".tsx"], make: tsc },
  mypy: { extensions: [".py", ".pyi"], make: mypy },
  pytest: { extensions: [".py"], make: pytest },
  go: { extensions: [".go"], make: (folders) => resident("go", ["run", join(HERE, "check.go"), ...folders]) },
  cargo: { extensions: [".rs"], make: (_, flags) => cargo(flags) },
  rustc: { extensions: [".rs"], make: rustc },
  javac: {
    extensions: [".java"],
    make: (folders, flags) => ({
      ...resident("java", [...flags, join(HERE, "Check.java"), ...folders]),
      focuses: true,
    }),
  },
};

/** Runs a shell command in the work tree, and takes each line of the form `path:line: message` as an error. */
export function command(line: string): Checker {
  return {
    compile(folder) {
      const run = spawnSync(line, { cwd: folder, shell: true, encoding: "utf8", maxBuffer: 2 ** 28 });
      const output = `${run.stdout}\n${run.stderr}`;
      const errors = [...output.matchAll(/^(?:\.\/)?([^\s:]+):(\d+)(?::\d+)?: (.*)/gm)];
      if (run.status !== 0 && errors.length === 0) return [formatError(".", 0, FATAL, output.slice(-400))];
      return errors.map(([, path, at, message]) => formatError(path, at, "other", message));
    },
  };
}

function mypy(folders: readonly string[], flags: readonly string[]): Checker {
  const args = [
    ...["--config-file=", "--cache-dir=../cache", "--no-site-packages", "--check-untyped-defs"],
    ...["--disable-error-code=var-annotated", ...flags],
  ];
  return {
    focuses: true,
    compile(folder, focus) {
      const present = folders.filter((name) => existsSync(join(folder, name)));
      const roots = present.filter((name) => !existsSync(join(folder, name, "__init__.py")));
      const sources = focus ? ["--follow-imports=silent", ...focus] : present;
      const output = runTool(folder, "mypy", [...args, ...sources], { MYPYPATH: roots.join(delimiter) });
      const errors = [...output.matchAll(/^(\S+?):(\d+): error: (.*?)(?: {2}\[([\w-]+)\])?$/gm)];
      if (!/^Success|\(checked \d+ source/m.test(output))
        return [formatError(".", 0, FATAL, output.slice(-400))];
      return errors.map(([, path, line, message, code = "other"]) =>
        formatError(posix.normalize(path), line, code, message),
      );
    },
  };
}

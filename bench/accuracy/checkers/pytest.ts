/** Runs a project's own tests, which see the fixtures, patches and untyped values that no type checker does. */
import { delimiter } from "node:path";
import { runTool } from "../dialects/dialect.ts";
import { type Checker, FATAL, formatError } from "./checker.ts";

/** A line of pytest's summary. It names no test where the whole file could not be loaded. */
const FAILURE = /^(?:FAILED|ERROR) ([^\s:]+\.py)(?:::([^\s[]+))?/gm;
const LAST_LINE = /\b\d+ (?:passed|failed|errors?)\b.* in [\d.]+/;
/** Pytest also has exit statuses for a `conftest.py` that fails, and for a run without tests. */
const STATUS_MAX = 5;

export function pytest(folders: readonly string[], flags: readonly string[]): Checker {
  const args = ["-m", "pytest", "--override-ini=addopts=", "-p", "no:cacheprovider", "-rfE", "--tb=no"];
  const env = { PYTHONPATH: folders.join(delimiter), PYTHONDONTWRITEBYTECODE: "1" };
  return {
    focuses: true,
    compile: (folder, focus = []) =>
      failuresIn(runTool(folder, "python", [...args, ...flags, ...focus], env, STATUS_MAX)),
  };
}

/** A test's parameters and its error are left out, so that one which fails on a side in any way is no new error in the merge. */
export function failuresIn(output: string): string[] {
  if (!LAST_LINE.test(output)) return [formatError(".", 0, FATAL, output.slice(-400))];
  const failures = [...output.matchAll(FAILURE)].map(([, path, test]) =>
    formatError(path, 0, test ? "test" : FATAL, test ?? "it cannot be loaded"),
  );
  return [...new Set(failures)];
}

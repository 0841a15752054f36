/** Compares a finding with the compiler's errors in a merge. */
import type { Finding } from "../../src/analysis/report/schema.ts";
import type { Git } from "../oracle/git.ts";
import { pathOf } from "./checkers/checker.ts";

/** A finding names each file as its branch has it, and the other side may have moved that file. */
export function placedIn(git: Git, merge: string, finding: Finding): Finding {
  const locations = finding.locations.map((location) => {
    const renames = git.lines([
      "diff",
      "--name-status",
      "--find-renames",
      "--diff-filter=R",
      location.branch,
      merge,
    ]);
    const [, , path = location.path] =
      renames.map((line) => line.split("\t")).find(([, from]) => from === location.path) ?? [];
    return { ...location, path };
  });
  return { ...finding, locations };
}

/** Returns whether the compiler has an error in a file that the finding points at. */
export function confirms(errors: readonly string[], { locations }: Finding): boolean {
  return errors.some((error) => locations.some(({ path }) => path === pathOf(error)));
}

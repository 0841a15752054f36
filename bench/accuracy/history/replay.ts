/** Writes a candidate as two branches from a common base. */
import type { ImportedFile } from "../../../cli/git/fast-import.ts";
import { groupBy } from "../../../src/util/collections.ts";
import type { Git } from "../../oracle/git.ts";
import type { Candidate } from "./candidates.ts";
import { editOf, type Line, splice } from "./timeline.ts";

const COMMIT_TIME = 2_000_000_000;

export type Sides = Record<"base" | "left" | "right", string>;

/** Returns the three commits. The base has no parent, so a case holds no other history. */
export function replay(git: Git, { earlier, later, files, undos }: Candidate): Sides {
  const [base, right]: [string, ImportedFile | undefined][][] = [[], []];
  for (const [path, own] of groupBy(undos, ({ path }) => path)) {
    const lines = files.get(path) ?? [];
    const change = later.changes.find(({ from }) => from === path);
    const dropped = new Set(own.flatMap(({ adaptations }) => adaptations));
    const kept = (change?.hunks ?? []).filter((hunk) => !dropped.has(hunk)).map(editOf);
    base.push([path, fileOf(splice(lines, own))]);
    const laterPath = change ? change.to : path;
    if (laterPath) right.push([laterPath, fileOf(splice(lines, [...own, ...kept]))]);
  }
  git.import((stream) => {
    stream.commit({ branch: "trial/base", parents: [`${later.sha}^`], time: COMMIT_TIME, files: base });
    stream.commit({ branch: "trial/right", parents: [later.sha], time: COMMIT_TIME, files: right });
  });
  const commit = (revision: string, subject: string, ...more: string[]): string =>
    git.run(["commit-tree", ...more, `${revision}^{tree}`], subject);
  const root = commit("trial/base", "Base");
  return {
    base: root,
    left: commit(`${later.sha}^`, earlier.subject, "-p", root),
    right: commit("trial/right", later.subject, "-p", root),
  };
}

function fileOf(lines: readonly Line[]): ImportedFile | undefined {
  return lines.length > 0 ? { mode: "100644", content: lines.map(({ text }) => text).join("") } : undefined;
}

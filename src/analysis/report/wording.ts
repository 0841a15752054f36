/** Wording about a report that the Markdown, the dashboard and the terminal share. */

import { displayPath } from "../../git/path.ts";
import { sortedSet } from "../../util/collections.ts";
import { WHOLE_CHANGE } from "../semantic/gaps.ts";
import type { Finding, Report, ReportBranch, ReportPair } from "./schema.ts";

const ITEMS_NAMED_MAX = 3;

const LANDED_BY = {
  ancestry: "the base contains its commits",
  "same-tree": "merging it changes nothing",
  "patch-id": "a commit of the base has its patch",
} as const;

export function howLanded({ landed }: Pick<ReportBranch, "landed">): string {
  return landed ? LANDED_BY[landed.by] : "";
}

export function isConflict({ classification }: Pick<ReportPair, "classification">): boolean {
  return classification === "textual_conflict" || classification === "semantic_conflict";
}

/** Returns each place of a finding as `path:line`. */
export function placesOf({ locations }: Pick<Finding, "locations">): string[] {
  return locations.map(({ path, line }) => `${path}:${line}`);
}

/** Returns the files in which a pair conflicts, in text or else in meaning. */
export function pathsOf({ paths, findings }: ReportPair): string[] {
  return paths.length > 0
    ? paths
    : sortedSet(findings.flatMap(({ locations }) => locations.map(({ path }) => path)));
}

/** Returns the branches that conflict with the base and have not landed. */
export function conflictingWithBase({ branches }: Report): ReportBranch[] {
  return branches.filter(
    ({ landed, baseConflicts, findings }) => !landed && baseConflicts.length + findings.length > 0,
  );
}

/** Lists names in sorted order, as in `a, b and c` or `a, b, c and 4 more`. */
export function listNames(items: readonly string[]): string {
  const all = sortedSet(items.map(displayPath));
  const named = all.slice(0, ITEMS_NAMED_MAX);
  const last = all.length > named.length ? `${all.length - named.length} more` : named.pop();
  return named.length > 0 ? `${named.join(", ")} and ${last}` : (last ?? "");
}

/** Names what an `unknown` entry is about. Its path alone would be a bare dot where that is no single file. */
export function subjectOfUnknown(path: string): string {
  return path === WHOLE_CHANGE ? "the whole change" : path;
}

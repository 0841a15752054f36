/** Writes the base's entry in the report, with the breaks that stand in it. */
import type { BranchHead } from "../../repo/reader.ts";
import type { BaseBreak, NamedCommit } from "../base/trace-fault.ts";
import { findingOf } from "./describe-finding.ts";
import type { BaseFinding, Report } from "./schema.ts";

const SHORT_SHA_DIGITS = 7;

export function describeBase({ name, sha }: BranchHead, breaks: readonly BaseBreak[]): Report["base"] {
  return { name, sha, findings: breaks.map((found) => baseFindingOf(name, found)) };
}

function baseFindingOf(base: string, { clash, earlier, later }: BaseBreak): BaseFinding {
  const short = ({ sha }: NamedCommit): string => sha.slice(0, SHORT_SHA_DIGITS);
  const cite = (commit: NamedCommit): string => `${short(commit)} (${commit.subject})`;
  const finding = findingOf(clash, earlier ? cite(earlier) : `${base} before ${short(later)}`, cite(later));
  return {
    ...finding,
    locations: finding.locations.map((location) => ({ ...location, branch: base })),
    fix: findingOf(clash, base, base).fix,
    commits: earlier ? [earlier, later] : [later],
  };
}

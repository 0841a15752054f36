/** The text of the comment on each pull request. Text that comes from a branch appears only in code spans. */

import { mayHideConflict } from "../../analysis/branches/omission.ts";
import type { Finding, Report, ReportBranch } from "../../analysis/report/schema.ts";
import { conflictingWithBase, isConflict, placesOf } from "../../analysis/report/wording.ts";
import { groupBy } from "../../util/collections.ts";
import { count, printable, shortened } from "../../util/wording.ts";

/** An invisible first line. Existing comments are recognised by it, so it must never change. */
export const COMMENT_MARKER = "<!-- branchyard: conflicts -->";

/** GitHub refuses a body of more than 65,536 characters, and nobody reads half of that. */
const LIST_CHARACTERS_MAX = 30_000;
const DETAILS_MAX = 10;
const QUOTED_CHARACTERS_MAX = 300;
const FOOTER = "Branchyard edits this comment as the branches change.";

/** The comment that one pull request should have. */
export interface WantedComment {
  readonly pull: number;
  /** When false, an existing comment is updated, but no new one is posted. */
  readonly hasConflicts: boolean;
  /** Builds the text on demand, since the texts for all pull requests may not fit in memory together. */
  body(): string;
}

interface Conflict {
  readonly branch: string;
  readonly other: string;
  readonly paths: readonly string[];
  readonly findings: readonly Finding[];
}

/**
 * Returns a comment for each pull request whose branch was compared. `sign` is what the forge writes before a
 * pull request's number, such as `#`.
 */
export function commentsFor(report: Report, sign: string): WantedComment[] {
  const { base, branches, pairs, omitted } = report;
  const conflictsOf = groupBy<Conflict, string>(
    [
      ...conflictingWithBase(report).map(({ name, baseConflicts, findings }) => ({
        branch: name,
        other: base.name,
        paths: baseConflicts,
        findings,
      })),
      ...pairs.filter(isConflict).flatMap(({ left, right, paths, findings }) => [
        { branch: left, other: right, paths, findings },
        { branch: right, other: left, paths, findings },
      ]),
    ],
    ({ branch }) => branch,
  );
  const pullsOf = new Map(branches.map(({ name, pullRequests }) => [name, pullRequests]));
  const label = (name: string): string => {
    const [pull] = pullsOf.get(name) ?? [];
    return name === base.name
      ? `The base, ${codeSpan(name)}`
      : `${pull ? `${sign}${pull}, ` : ""}${codeSpan(name)}`;
  };
  const allCompared = !omitted.some(mayHideConflict);
  return branches.flatMap((branch) => {
    const conflicts = conflictsOf.get(branch.name) ?? [];
    const body = (): string => {
      const parts =
        conflicts.length > 0
          ? [...conflictList(conflicts, label), stepLine(branch, base.name)]
          : [noConflictText(branch, allCompared)];
      return [COMMENT_MARKER, ...parts, FOOTER].join("\n\n");
    };
    return branch.pullRequests.map((pull) => ({ pull, hasConflicts: conflicts.length > 0, body }));
  });
}

/** The step's own text is not used, since it changes with other choices, and its command would not survive quoting. */
function stepLine({ next: { step, cause } }: ReportBranch, base: string): string {
  const remedies: Partial<Record<typeof step, string>> = {
    update: `Merge ${codeSpan(base)} into this branch, and resolve the conflict.`,
    choose: "Only one side of each conflict can land as it is. The other must then be updated.",
    land: "The branches that it conflicts with cannot land yet.",
  };
  return `**Next step: ${step}.** ${remedies[step] ?? codeSpan(cause)}`;
}

function conflictList(conflicts: readonly Conflict[], label: (name: string) => string): string[] {
  let list = "";
  for (const [index, { other, paths, findings }] of conflicts.entries()) {
    const details = [
      ...paths.slice(0, DETAILS_MAX).map((path) => `Git cannot merge ${codeSpan(path)}.`),
      ...findings.slice(0, DETAILS_MAX).map(describeFinding),
    ].slice(0, DETAILS_MAX);
    const more = paths.length + findings.length - details.length;
    const entry = [`- ${label(other)}`, ...details, ...(more > 0 ? [`And ${more} more.`] : [])].join(
      "\n  - ",
    );
    if (list.length + entry.length > LIST_CHARACTERS_MAX) {
      list += `- And ${conflicts.length - index} more.`;
      break;
    }
    list += `${entry}\n`;
  }
  return [`**This branch conflicts with ${count(conflicts.length, "other")}.**`, list.trimEnd()];
}

function describeFinding(finding: Finding): string {
  const places = placesOf(finding).map(codeSpan);
  return `The merge is clean, but breaks: ${codeSpan(finding.message)} See ${places.join(" and ")}. To mend it: ${codeSpan(finding.fix.text)}`;
}

function noConflictText({ reasons, unknown, broken }: ReportBranch, allCompared: boolean): string {
  // Markers that were left in while resolving a conflict make git's merge clean.
  if (broken.length > 0) {
    const [{ path, line, why }] = broken;
    return `**This branch is broken, so whether it still conflicts is not known.** See ${codeSpan(`${path}:${line} (${why})`)}.`;
  }
  const isFullyChecked = unknown.length === 0 && !reasons.some((reason) => reason.endsWith("_UNKNOWN"));
  if (isFullyChecked && allCompared) return "**The conflicts of this branch are gone.**";
  const cause = isFullyChecked ? "some branches could not be compared" : "some changes could not be checked";
  return `**Whether this branch still conflicts is not known.** No conflict was found, but ${cause}. Branchyard's report says which.`;
}

/**
 * Puts untrusted text in a code span, where a forge finds no mention or reference. Bots read the raw text, so
 * a zero-width space breaks those up too. Backticks are replaced, since a parser may give up on a long fence.
 */
function codeSpan(text: string): string {
  return `\`${printable(shortened(text, QUOTED_CHARACTERS_MAX)).replaceAll("`", "'").replace(/[@#]/g, "$&\u200b")}\``;
}

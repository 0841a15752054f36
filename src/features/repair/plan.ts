/** Decides what an agent is to do about a branch, and whether it is sent unasked. */

import type { Finding, Report, ReportBranch } from "../../analysis/report/schema.ts";
import type { Notice } from "../../chat/message.ts";
import { sourceOfNotice } from "../../chat/notice-keys.ts";
import type { CheckFailure } from "../../checks/failures.ts";
import type { Oid } from "../../git/object.ts";
import type { BranchTip } from "../../repo/writer.ts";
import { nextRepair } from "../../runs/repair.ts";
import type { BranchRepair, RepairCause, RepairCount } from "../../runs/run.ts";
import type { Settings } from "../../settings/schema.ts";
import { fenced, paragraphs } from "../../util/markdown.ts";
import { shellWord } from "../../util/wording.ts";

/** How long after a train has removed a member that alone is a reason to repair it. */
export const REMOVAL_COUNTS_MS = 86_400_000;
const REPAIR_SOURCE = "repair";

export interface RepairPlan {
  readonly cause: RepairCause;
  /** What the runner merges first. */
  readonly merge?: BranchTip;
  readonly findings: readonly Finding[];
}

/** `trainFailures` are the checks for which a train removed the branch at its present head. */
export function planRepair(
  report: Report,
  branch: ReportBranch,
  trainFailures: readonly CheckFailure[] | undefined,
): RepairPlan | undefined {
  const { next, findings, checks, broken, behindBy } = branch;
  const { name, sha } = report.base;
  if (next.step === "update") return { cause: "conflict", merge: { name, sha }, findings };
  if (next.step === "fix")
    return { cause: checks === "red" || broken.length > 0 ? "checks" : "review", findings: [] };
  if (!trainFailures || next.step === "landed") return undefined;
  // It failed on top of the base, which it may not have yet.
  return { cause: "checks", merge: behindBy > 0 ? { name, sha } : undefined, findings: [] };
}

export function planToFollow({ pairs }: Report, { name }: ReportBranch, rival: ReportBranch): RepairPlan {
  const pair = pairs.find(
    ({ left, right }) => [left, right].includes(name) && [left, right].includes(rival.name),
  );
  return {
    cause: "conflict",
    merge: { name: rival.name, sha: rival.headSha },
    findings: pair?.findings ?? [],
  };
}

/**
 * Returns the next repair of a branch, or a clause that says why there is none. The count starts anew only when the
 * branch is somewhere that no repair can have left it.
 */
export function nextUnasked(
  cause: RepairCause,
  headSha: Oid,
  last: BranchRepair | undefined,
  settings: Settings["repair"],
): RepairCount | string {
  if (!last || (last.endSha && last.endSha !== headSha)) return nextRepair(cause, 0, undefined, settings);
  if (last.state === "stopped") return "a person stopped the last one";
  if (last.declined) return `the agent declined: "${last.declined}"`;
  const hasFailed = last.exitCode !== 0;
  if (!hasFailed && last.endSha === last.startSha) return "the last one changed nothing";
  if (hasFailed && !settings.on.includes("failure")) return "the last one failed";
  return nextRepair(cause, last.repair.attempt, last, settings);
}

export function branchPrompt(
  { name, subject, pulls }: ReportBranch,
  { merge }: RepairPlan,
  tasks: readonly (string | false | undefined)[],
): string {
  return paragraphs(
    `You are putting the branch ${name} right, which is checked out. Its work is described as:`,
    fenced(pulls[0]?.title ?? subject),
    "This is one turn, and nobody can answer a question. Change only what the fault needs, keep what the branch set out to do, run the project's checks if you can, and stay on this branch. Only add to its history. What you leave in the folder is committed and pushed for you.",
    merge && `It has to work together with ${merge.name}, which the runner merges into it first.`,
    ...tasks,
    "End with a short report for a reviewer: what you changed, and how you checked it. If it cannot be put right, change nothing, and answer with a line that starts with NOT READY: and gives the reason.",
  );
}

export function brokenSourceTask({ broken }: ReportBranch): string | undefined {
  const places = broken.map(({ path, line, why }) => `${path}:${line}: ${why}`);
  return places.length > 0
    ? paragraphs("Its source is broken in these places:", fenced(places.join("\n")))
    : undefined;
}

export function repairNotice(branch: string, lastId: string, title: string, words: string): Notice {
  const body = `${words} Mend it yourself, or send it to an agent once more, from the portfolio or with: branchyard repair ${shellWord(branch)}`;
  return { key: `${REPAIR_SOURCE} of ${lastId}`, kind: "repair", title: `${branch}: ${title}`, body };
}

/** Returns the `lastId` that a notice was made with, if it is one about repairs. */
export function lastIdOfNotice(key: string): string | undefined {
  return sourceOfNotice(key) === REPAIR_SOURCE ? key.split(" ").at(-1) : undefined;
}

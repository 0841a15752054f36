/** Decides and words one branch's next step. It is advice, and authorises nothing. */

import { count, firstFew, shellWord } from "../../util/wording.ts";
import type { Constraints, GitBranch } from "../report/git-report.ts";
import type { BranchReadiness } from "../report/readiness.ts";
import type { HeldBranch, NextStep, ReportPair } from "../report/schema.ts";
import { howLanded, listNames, pathsOf, subjectOfUnknown } from "../report/wording.ts";
import { isFromFork } from "./groups.ts";

const BROKEN_FILES_NAMED_MAX = 3;

export const CHECKS_UNREADABLE = "its checks cannot be read";

/** All that an open branch's step depends on. */
export interface StepFacts {
  readonly branch: GitBranch;
  readonly base: string;
  readonly constraints: Constraints;
  /** Unset when the branch is in the landing order. */
  readonly held?: HeldBranch;
  /** The branches that it waits for, and that wait for it. */
  readonly deadlocked: readonly string[];
  /** The landing order. */
  readonly land: readonly string[];
  /** The conflicts with other branches for which it is held. */
  readonly conflicts: readonly ReportPair[];
  readonly readiness: BranchReadiness;
  readonly hasForge: boolean;
}

type Rule = (facts: StepFacts) => NextStep | undefined;

/** The first rule that fits decides. */
const RULES: readonly Rule[] = [mergedBefore, fix, update, duplicate, choose, wait, review, inspect];

export function nextStep(facts: StepFacts): NextStep {
  for (const rule of RULES) {
    const next = rule(facts);
    if (next) return next;
  }
  return land(facts);
}

export function landedStep(branch: GitBranch): NextStep {
  return step("landed", howLanded(branch), `It has landed: ${howLanded(branch)}.`);
}

function step(step: NextStep["step"], cause: string, text: string, others: readonly string[] = []): NextStep {
  return { step, cause, text, with: [...others] };
}

/** Merging such a branch again, or updating it, could bring back what the base has changed on purpose. */
function mergedBefore({ branch: { mergedAs }, base }: StepFacts): NextStep | undefined {
  if (!mergedAs) return undefined;
  const commit = mergedAs.slice(0, 7);
  const text = `${base} held all its work at ${commit}, and has changed some of it since. Merging it again could undo that. See whether it is still needed.`;
  return step("inspect", `seems merged already, as ${commit}`, text);
}

function fix({
  branch: { broken },
  readiness: { checks, checkNames, pulls },
}: StepFacts): NextStep | undefined {
  const places = broken.map(({ path, line, why }) => `${path}:${line} (${why})`);
  const rejected = pulls.filter(({ review }) => review === "changes_requested");
  const causes = [
    broken.length > 0 && `broken source in ${firstFew(places, BROKEN_FILES_NAMED_MAX)}`,
    checks === "red" && `failed checks: ${listNames(checkNames)}`,
    rejected.length > 0 &&
      `changes requested by ${listNames(rejected.flatMap(({ reviewers }) => reviewers)) || "a reviewer"}`,
  ].filter((cause) => cause !== false);
  if (causes.length === 0) return undefined;
  return step("fix", causes[0], `It has ${causes.join("; and ")}. Push a fix.`);
}

function update({ branch, base }: StepFacts): NextStep | undefined {
  const { name, baseMerge, baseConflicts, findings } = branch;
  const isFork = isFromFork(branch);
  const command = isFork
    ? `git fetch upstream && git merge ${shellWord(`upstream/${base}`)}`
    : `git fetch origin && git switch ${name.startsWith("-") ? "-- " : ""}${shellWord(name)} && git merge ${shellWord(`origin/${base}`)}`;
  const updating = (cause: string, text: string): NextStep => ({
    ...step("update", cause, `${text} ${isFork ? "On the fork's branch, run" : "Run"}: ${command}`, [base]),
    command,
  });
  if (baseMerge === "conflict") {
    const cause = `conflicts with ${base} in ${listNames(baseConflicts)}`;
    return updating(cause, `It ${cause}.`);
  }
  if (findings.length === 0) return undefined;
  const places = listNames(
    findings.flatMap(({ locations }) =>
      locations.filter(({ branch }) => branch === name).map(({ path, line }) => `${path}:${line}`),
    ),
  );
  const [{ message, fix }, ...others] = findings;
  const more =
    others.length > 0 ? ` Also mend ${listNames(others.map(({ fix }) => `${fix.path}:${fix.line}`))}.` : "";
  const text = `It merges into ${base} cleanly, yet breaks: ${message} Merge ${base} first. ${fix.text}${more}`;
  return updating(`clashes with ${base} in meaning at ${places}`, text);
}

function duplicate({ held }: StepFacts): NextStep | undefined {
  if (held?.why !== "duplicate") return undefined;
  const text = `It makes the same change as ${listNames(held.with)}, which is in the landing order. Prefer it to put it there instead.`;
  return step("duplicate", `same change as ${listNames(held.with)}`, text, held.with);
}

/** The text is completed with the branch's choice, once all the choices are known. */
function choose({ held, conflicts }: StepFacts): NextStep | undefined {
  if (held?.why === "rehearsal_conflict")
    return step("choose", `conflicts with ${listNames(held.with)} together`, held.detail, held.with);
  if (held?.why !== "conflict") return undefined;
  const cause = `conflicts with ${listNames(held.with)} in ${listNames(conflicts.flatMap(pathsOf))}`;
  return step("choose", cause, `It ${cause}.`, held.with);
}

function wait({ held, constraints, deadlocked, land, readiness }: StepFacts): NextStep | undefined {
  if (held?.why === "phase_member")
    return step("wait", `lands through ${held.with[0]}`, held.detail, held.with);
  if (deadlocked.length > 0) {
    const names = listNames(deadlocked);
    const text = `It and ${names} build on each other, so none of them can land first. Merge ${names} into it.`;
    return step("wait", `needs ${names}, and is needed there`, text, held?.with);
  }
  const first =
    held?.why === "waits_for" ? held.with : constraints.needs.flat().filter((name) => land.includes(name));
  if (first.length > 0) {
    const text = `It builds on ${listNames(first)}, which must land first.`;
    return step("wait", `needs ${listNames(first)} first`, text, [...new Set(first)]);
  }
  if (constraints.unfinishedPhase)
    return step(
      "wait",
      "its phase is still at work",
      "Its phase is still at work. Wait until that asks for review.",
    );
  const { checks, checkNames, whyUnknown = "" } = readiness;
  if (checks === "pending")
    return step(
      "wait",
      `checks running: ${listNames(checkNames)}`,
      `Its checks have not finished: ${listNames(checkNames)}.`,
    );
  if (checks === "unknown")
    return step("wait", CHECKS_UNREADABLE, `Its checks cannot be read. ${whyUnknown}`.trimEnd());
  return undefined;
}

function review({ readiness: { pulls }, hasForge }: StepFacts): NextStep | undefined {
  if (pulls.length === 0)
    return hasForge ? step("review", "no pull request", "It has no open pull request. Open one.") : undefined;
  if (pulls.some(({ draft }) => draft))
    return step("review", "a draft", "Its pull request is a draft. Mark it as ready for review.");
  if (pulls.some(({ review }) => review === "required"))
    return step(
      "review",
      "needs an approval",
      "Its newest commit lacks a required approval. Ask for a review.",
    );
  if (pulls.some(({ review }) => review === "unknown"))
    return step(
      "review",
      "its reviews cannot be read",
      "Its reviews cannot be read. Look at them on the forge.",
    );
  return undefined;
}

function inspect({ held, branch }: StepFacts): NextStep | undefined {
  if (!held) return undefined;
  const cause =
    branch.baseMerge === "unknown" ? `cannot merge ${branch.unknown[0].path}` : "cannot be rehearsed";
  return step("inspect", cause, `${held.detail} Try the merge with git.`, held.with);
}

function land({ branch: { name, unknown }, land }: StepFacts): NextStep {
  const place = `It can land, as number ${land.indexOf(name) + 1} of ${land.length} in the landing order.`;
  if (unknown.length === 0) return step("land", "", place);
  const [{ path, why }] = unknown;
  const subject = subjectOfUnknown(path);
  const others = unknown.length > 1 ? `, and ${count(unknown.length - 1, "more gap")}` : "";
  return step(
    "land",
    `not fully checked: ${subject}`,
    `${place} It was not fully checked: ${subject} (${why})${others}.`,
  );
}

/**
 * Every reason for which a phase halts, and the sentence that tells a person about it.
 *
 * To add a halt:
 * 1. Add a member to `Halt`, its sentence to `describeHalt`, and a row to the table in docs/phases.md.
 * 2. Return it from the rule that finds it: `stateOf` in members.ts for a member, or `advance` in decide.ts.
 * 3. Only the sentence is stored, in the phase's log. If a later rule must know that this halt happened, add it to
 *    `ParsedHalt` and recognise its sentence in `parseHalt`. Users' logs keep old sentences, so go on reading those.
 * 4. If the agent's next run should hear of it, make `FAILED_ATTEMPT` match its sentence.
 */
import { listNames } from "../../analysis/report/wording.ts";
import type { Stage } from "../../board/names.ts";
import type { WeakEvidence } from "../../checks/judge.ts";
import type { Oid } from "../../git/object.ts";
import { KIB, PLAN_BYTES_MAX } from "../../limits.ts";
import { firstFew } from "../../util/wording.ts";
import type { MergeObstacle } from "./merge-branch.ts";

const SHORT_SHA_LENGTH = 12;
const PATHS_NAMED_MAX = 20;
const FINDINGS_NAMED_MAX = 3;
const CARDS_NAMED_MAX = 10;
const RUN_AGAIN = "run the phase again.";
const COVER_PHASES = "Add phase/** to the branches that CI runs for";
const NEVER_STARTED = `None has started. ${COVER_PHASES}, or name the checks that a card needs in checks.required`;
const FIX_OR_REDO = `Push a fix, or move the card to to-do; then ${RUN_AGAIN}`;
/** The halts that say how an agent's attempt failed. The remedy is the last sentence, and the cause is all before it. */
const FAILED_ATTEMPT =
  /^((?:it declined|its run (?:failed|committed|was lost)|its plan (?:run|is)|checks are red)\b.*)\. [A-Z].*run the phase again\.(?: No (?:further )?repair .*)?$/;

export type Halt =
  // The phase as a whole.
  | { readonly kind: "drift"; readonly drift: readonly string[] }
  | { readonly kind: "no-cards" }
  | { readonly kind: "phase-branch-missing"; readonly branch: string }
  | {
      readonly kind: "freshen-blocked";
      readonly base: string;
      readonly branch: string;
      readonly obstacle: MergeObstacle;
    }
  // A member's card or branch.
  | { readonly kind: "held-by-other"; readonly assignee: string }
  | { readonly kind: "archived" }
  | { readonly kind: "moved-back"; readonly stage: Stage }
  | { readonly kind: "member-branch-missing"; readonly branch: string }
  | { readonly kind: "merge-blocked"; readonly into: string; readonly obstacle: MergeObstacle }
  // A member's run.
  | { readonly kind: "declined"; readonly reason: string }
  | { readonly kind: "run-failed"; readonly exitCode?: number; readonly lastLine?: string }
  | { readonly kind: "run-committed-nothing"; readonly lastLine?: string }
  | { readonly kind: "run-expired"; readonly runner?: string }
  | { readonly kind: "repair-changed-nothing"; readonly lastLine?: string }
  | { readonly kind: "review"; readonly authors: readonly string[] }
  | { readonly kind: "run-stopped" }
  | { readonly kind: "run-lost" }
  | { readonly kind: "run-unclaimed"; readonly fault: string }
  // A member's plan. `fault` is a `PlanFault`, in the words with which it is stored on the run.
  | { readonly kind: "plan-fault"; readonly fault: string }
  | { readonly kind: "plan-abandoned" }
  | { readonly kind: "plan-lost" }
  // A member's checks.
  | { readonly kind: "checks-red"; readonly sha: Oid; readonly names: readonly string[] }
  | {
      readonly kind: "checks-timed-out";
      readonly sha: Oid;
      readonly names: readonly string[];
      readonly timeoutSeconds: number;
      readonly neverStarted?: boolean;
    }
  | { readonly kind: "checks-vanished"; readonly sha: Oid }
  | {
      readonly kind: "checks-missing";
      readonly sha: Oid;
      readonly base: string;
      readonly instead?: WeakEvidence;
    };

/** Why a plan run that has ended leaves no plan, where its exit code does not say so. */
export type PlanFault =
  | { readonly kind: "pushed"; readonly branch: string }
  | { readonly kind: "empty" }
  | { readonly kind: "too-large" };

/** What can be read back from a halt's sentence. `text` is the sentence as it stands in the log. */
export type ParsedHalt =
  | { readonly kind: "checks-red"; readonly shortSha: string; readonly text: string }
  | { readonly kind: "other"; readonly text: string };

/** Returns the cause and the remedy, as they follow "halted at 12 — " in the log. "It" is the member or the phase. */
export function describeHalt(halt: Halt): string {
  switch (halt.kind) {
    case "drift":
      return `the list has drift: ${halt.drift.join("; and ")}. Then ${RUN_AGAIN}`;
    case "no-cards":
      return `the list has no cards. Add some, then ${RUN_AGAIN}`;
    case "phase-branch-missing":
      return `its branch ${halt.branch} is missing. Push it back, or run the phase again to cut a new one.`;
    case "freshen-blocked":
      return `merging ${halt.base} into ${halt.branch} ${describeObstacle(halt.obstacle)}. Push a fix to ${halt.branch}, then ${RUN_AGAIN}`;

    case "held-by-other":
      return `${halt.assignee} holds it. Have them hand it over, or move it to backlog; then ${RUN_AGAIN}`;
    case "archived":
      return `it is archived. Take it off the list, or bring it back; then ${RUN_AGAIN}`;
    case "moved-back":
      return `it was moved back to ${halt.stage}. To launch it once more, ${RUN_AGAIN}`;
    case "member-branch-missing":
      return `its branch ${halt.branch} is missing. Push it back, or move the card to to-do; then ${RUN_AGAIN}`;
    case "merge-blocked":
      return `merging it into ${halt.into} ${describeObstacle(halt.obstacle)}. ${FIX_OR_REDO}`;

    case "declined":
      return `it declined: "${halt.reason}". Answer that on the card, then ${RUN_AGAIN}`;
    case "run-failed":
      return runEnded(`its run failed with exit code ${halt.exitCode}`, halt.lastLine);
    case "run-committed-nothing":
      return runEnded("its run committed nothing", halt.lastLine);
    case "run-expired":
      return `its run failed: the lease of ${halt.runner} ran out. See that runner's log for where any work is kept, then ${RUN_AGAIN}`;
    case "repair-changed-nothing":
      return runEnded("its repair changed nothing", halt.lastLine);
    case "review":
      return `the review comments of ${listNames(halt.authors)} are unanswered. Answer and resolve them, or ${RUN_AGAIN}`;
    case "run-stopped":
      return runEnded("its run was stopped");
    case "run-lost":
      return runEnded("its run was lost, and ended without reaching review");
    case "run-unclaimed":
      return runEnded(halt.fault);

    case "plan-fault":
      return `${halt.fault}, then ${RUN_AGAIN}`;
    case "plan-abandoned":
      return `its plan was abandoned. To have it planned anew, ${RUN_AGAIN}`;
    case "plan-lost":
      return `its plan was lost. To have it planned anew, ${RUN_AGAIN}`;

    case "checks-red":
      return `${describeRedChecks(halt.sha, halt.names)}. ${FIX_OR_REDO}`;
    case "checks-timed-out":
      return `checks timed out on ${shortSha(halt.sha)}: ${listNames(halt.names)} did not finish in ${halt.timeoutSeconds} s. ${halt.neverStarted ? NEVER_STARTED : "Start them again, or raise checks.timeoutSeconds"}; then ${RUN_AGAIN}`;
    case "checks-vanished":
      return `checks are missing on ${shortSha(halt.sha)}, where they were red before. ${FIX_OR_REDO}`;
    case "checks-missing":
      return `checks are missing on ${shortSha(halt.sha)}${describeMissing(halt.base, halt.instead)}; then ${RUN_AGAIN}`;
  }
}

/** Reads a halt's sentence from a log. It recognises only the halts that a rule asks about, and keeps any text. */
export function parseHalt(text: string): ParsedHalt {
  const red = /^checks are red on ([0-9a-f]{12})/.exec(text);
  return red ? { kind: "checks-red", shortSha: red[1], text } : { kind: "other", text };
}

/**
 * Returns what an agent needs to know of a halt: its cause, without the remedy, which is a person's to apply. Returns
 * `undefined` if the halt says nothing about the agent's work. A conflict is left out, since each launch looks for it anew.
 */
export function failureIn({ text }: ParsedHalt): string | undefined {
  return FAILED_ATTEMPT.exec(text)?.[1];
}

/** Returns the words that follow "merging a into b" in a sentence. */
export function describeObstacle(obstacle: MergeObstacle): string {
  switch (obstacle.kind) {
    case "unrelated-histories":
      return "is refused, since the two share no history";
    case "undecided":
      return `cannot be decided at ${obstacle.path}: ${obstacle.why}`;
    case "textual-conflict":
      return `conflicts in ${firstFew(obstacle.paths, PATHS_NAMED_MAX)}${against(obstacle.cards)}`;
    case "semantic-conflict": {
      const findings = obstacle.findings.map(({ message, locations }) => {
        const places = locations.map(({ path, line }) => `${path}:${line}`).join(", ");
        return `${message.slice(0, -1)} (${places})`;
      });
      const fix = obstacle.findings[0].fix.text.slice(0, -1);
      return `has a semantic conflict: ${firstFew(findings, FINDINGS_NAMED_MAX, "; ")}${against(obstacle.cards)}. ${fix}`;
    }
  }
}

/** Returns the cause and the remedy, without a full stop. */
export function describePlanFault(fault: PlanFault): string {
  switch (fault.kind) {
    case "pushed":
      return `its plan run pushed to ${fault.branch}, though no work may start before a plan is approved. Take that off the branch`;
    case "empty":
      return "its plan run wrote no plan. Check the agent";
    case "too-large":
      return `its plan is larger than ${PLAN_BYTES_MAX / KIB} KiB. Ask on the card for a shorter one`;
  }
}

export function describeRedChecks(sha: Oid, names: readonly string[]): string {
  return `checks are red on ${shortSha(sha)}: ${listNames(names)}`;
}

function describeMissing(base: string, instead?: WeakEvidence): string {
  const names = listNames(instead?.names ?? []);
  const unskip = "Push a commit for which nothing is skipped";
  switch (instead?.kind) {
    case undefined:
      return `, though ${base} has some. ${COVER_PHASES}, or set checks.allowNone`;
    case "skipped":
      return `: CI skipped ${names}, though it tests ${base}. ${unskip}, or set checks.allowNone`;
    case "required-skipped":
      return `: CI skipped ${names}, which must pass. ${unskip}, or name only the checks that always run in checks.required`;
    case "other-service":
      return `: it has only ${names}, and nothing from the CI that tests ${base}. ${COVER_PHASES}, or name the checks that count in checks.required`;
  }
}

function against(cards: readonly string[] = []): string {
  if (cards.length === 0) return "";
  return `, against the work of ${cards.length === 1 ? "card" : "cards"} ${firstFew(cards, CARDS_NAMED_MAX)}`;
}

function runEnded(how: string, lastLine?: string): string {
  return `${how}${lastLine ? `: "${lastLine}"` : ""}. Put that right, then ${RUN_AGAIN}`;
}

function shortSha(sha: Oid): string {
  return sha.slice(0, SHORT_SHA_LENGTH);
}

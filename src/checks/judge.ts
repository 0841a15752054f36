/** What one commit's checks allow. */

import { inWords } from "../analysis/report/phrases.ts";
import type { PhaseSnapshot } from "../features/phase/snapshot.ts";
import type { Check } from "../forge/forge.ts";
import type { Oid } from "../git/object.ts";

export const FIX_OR_REDO = "Push a fix, or move the card to to-do; then run the phase again.";

export type ChecksVerdict =
  | { readonly is: "green" | "unchecked" }
  | { readonly is: "halt"; readonly why: string }
  /** At `untilMs` the verdict changes by itself. */
  | { readonly is: "waiting"; readonly why: string; readonly untilMs?: number };

export function judgeChecks(snapshot: PhaseSnapshot, sha: Oid): ChecksVerdict {
  const { nowMs, settings } = snapshot;
  const found = snapshot.checks[sha];
  if (!found) return { is: "waiting", why: "its checks were not read" };
  const { checks, unreadable, seenMs } = found;
  const red = redChecks(checks, sha);
  if (red) return { is: "halt", why: `${red}. ${FIX_OR_REDO}` };
  if (unreadable) return { is: "waiting", why: unreadable };

  const missing = settings.required.filter((name) => !checks.some((check) => check.name === name));
  const unfinished = [...missing, ...namesOf(checks, "pending")];
  if (unfinished.length > 0) {
    const untilMs = seenMs + 1000 * settings.timeoutSeconds;
    if (nowMs < untilMs) return { is: "waiting", why: `waiting for ${inWords(unfinished)}`, untilMs };
    const what = `checks timed out on ${short(sha)}: ${inWords(unfinished)} did not finish in ${settings.timeoutSeconds} s`;
    return {
      is: "halt",
      why: `${what}. Start them again, or raise checks.timeoutSeconds; then run the phase again.`,
    };
  }
  if (settings.required.length > 0) return { is: "green" };
  // A quick check can pass before a slow one has registered.
  const untilMs = seenMs + 1000 * settings.graceSeconds;
  if (nowMs < untilMs) return { is: "waiting", why: "waiting for checks to register", untilMs };
  return checks.length > 0 ? { is: "green" } : judgeUnchecked(snapshot, sha);
}

/** The words for failed checks. A later run finds its commit in the log by them. */
export function redChecks(checks: readonly Check[], sha: Oid): string | undefined {
  const failed = namesOf(checks, "failure");
  return failed.length > 0 ? `${redOn(sha)}: ${inWords(failed)}` : undefined;
}

function judgeUnchecked({ history, settings, baseHasChecks, base }: PhaseSnapshot, sha: Oid): ChecksVerdict {
  const missing = `checks are missing on ${short(sha)}`;
  if (history.halts.some(({ why }) => why.startsWith(redOn(sha))))
    return { is: "halt", why: `${missing}, where they were red before. ${FIX_OR_REDO}` };
  if (settings.allowNone || baseHasChecks === false) return { is: "unchecked" };
  if (!baseHasChecks) return { is: "waiting", why: `the checks of ${base.name} could not be read` };
  const remedy =
    "Add phase/** to the branches that CI runs for, or set checks.allowNone; then run the phase again.";
  return { is: "halt", why: `${missing}, though ${base.name} has some. ${remedy}` };
}

export function namesOf(checks: readonly Check[], wanted: Check["state"]): string[] {
  return checks.filter(({ state }) => state === wanted).map(({ name }) => name);
}

function redOn(sha: Oid): string {
  return `checks are red on ${short(sha)}`;
}

function short(sha: Oid): string {
  return sha.slice(0, 12);
}

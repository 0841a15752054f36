/** Judges one commit by its checks. The verdict is data: the feature that asks decides what follows, and words it. */
import type { Check } from "../forge/forge.ts";
import type { Settings } from "../settings/schema.ts";
import type { CommitChecks } from "./read.ts";
import { isAnyCheck, labelOf, requiredChecks, resultsFor } from "./required.ts";

export interface ChecksContext {
  readonly settings: Settings["checks"];
  readonly nowMs: number;
  /** Whether this commit is known to have been red earlier. */
  readonly wasRed: boolean;
  /** The checks that ran on the base's recent commits. Unset if that is not known. */
  readonly baseChecks?: readonly Check[];
}

export type ChecksVerdict = ChecksPassed | ChecksFailed | ChecksUndecided;

type ChecksPassed =
  | { readonly kind: "green" }
  /** Nothing shows that the commit was tested, and nothing has to. */
  | { readonly kind: "unchecked" };

type ChecksFailed =
  | { readonly kind: "red"; readonly names: readonly string[] }
  /** `neverStarted` is set if none of them has even reported. */
  | { readonly kind: "timed-out"; readonly names: readonly string[]; readonly neverStarted?: boolean }
  /** Nothing shows that the commit was tested, but it was red earlier. */
  | { readonly kind: "vanished" }
  /** Nothing shows that the commit was tested, though the base is or a check is required. */
  | { readonly kind: "missing"; readonly instead?: WeakEvidence };

/** A verdict with an `untilMs` changes by itself at that time. */
type ChecksUndecided =
  | { readonly kind: "unfinished"; readonly names: readonly string[]; readonly untilMs: number }
  /** Nothing is unfinished, but the grace period, in which more checks may register, is not over. */
  | { readonly kind: "in-grace"; readonly untilMs: number }
  | { readonly kind: "forge-unreadable"; readonly why: string }
  /** The verdict depends on `baseChecks`. */
  | { readonly kind: "base-unknown" };

/** The checks that a commit has in place of those that would show it to be tested. */
export interface WeakEvidence {
  readonly kind: "skipped" | "required-skipped" | "other-service";
  readonly names: readonly string[];
}

export function judgeChecks(commit: CommitChecks, context: ChecksContext): ChecksVerdict {
  const { checks, unreadable, seenMs } = commit;
  const { settings, nowMs, wasRed } = context;
  const graceEndMs = seenMs + 1000 * settings.graceSeconds;
  const isInGrace = nowMs < graceEndMs;
  // The run that takes a cancelled one's place may not have registered yet.
  const failed = isInGrace ? namesInState(checks, "failure") : failedNames(checks);
  if (failed.length > 0) return { kind: "red", names: failed };
  if (unreadable) return { kind: "forge-unreadable", why: unreadable };

  const required = requiredChecks(settings.required, commit.requiredByForge);
  const unmet = required.filter((each) => namesInState(resultsFor(each, checks), "success").length === 0);
  // The forge's rules are for pull requests into the base, which a project may test alone.
  const isWaived = settings.allowNone && settings.required.length === 0;
  const unreported = isWaived ? [] : unmet.filter((each) => resultsFor(each, checks).length === 0);
  const pending = namesInState(checks, "pending");
  const names = [...unreported.map(labelOf), ...pending];
  if (names.length > 0) {
    const untilMs = seenMs + 1000 * settings.timeoutSeconds;
    if (nowMs < untilMs) return { kind: "unfinished", names, untilMs };
    return { kind: "timed-out", names, ...(pending.length === 0 && { neverStarted: true }) };
  }

  // Unless every required check is known by name, a quick one can pass before a slow one has registered.
  const isAllKnown = required.length > 0 && !required.some(({ isPattern }) => isPattern);
  const isFinal = isAllKnown && unmet.length === 0 && namesInState(checks, "cancelled").length === 0;
  if (isInGrace && !isFinal) return { kind: "in-grace", untilMs: graceEndMs };
  if (unmet.length === 0)
    return required.every(isAnyCheck) ? compareWithBase(checks, context) : { kind: "green" };

  if (wasRed) return { kind: "vanished" };
  if (isWaived) return { kind: "unchecked" };
  const skipped = unmet.flatMap((each) => namesInState(resultsFor(each, checks), "skipped"));
  return { kind: "missing", instead: { kind: "required-skipped", names: skipped } };
}

/** A cancelled check has failed once nothing is running that could still take its place. */
export function failedNames(checks: readonly Check[]): string[] {
  const isRunning = checks.some(({ state }) => state === "pending");
  return [...namesInState(checks, "failure"), ...(isRunning ? [] : namesInState(checks, "cancelled"))];
}

/**
 * Judges finished checks of which none is required by name. An outside service may be a bot that tests nothing, so its
 * word is enough only if the base shows no other CI that the commit lacks.
 */
function compareWithBase(
  checks: readonly Check[],
  { settings, wasRed, baseChecks }: ChecksContext,
): ChecksVerdict {
  const passed = checks.filter(({ state }) => state === "success");
  if (passed.some(({ service }) => !service)) return { kind: "green" };
  if (passed.length === 0 && wasRed) return { kind: "vanished" };
  if (passed.length === 0 && (settings.allowNone || baseChecks?.length === 0)) return { kind: "unchecked" };
  if (!baseChecks) return { kind: "base-unknown" };

  const services = new Set(baseChecks.map(({ service }) => service));
  const isTestedAlike = !services.has(undefined) && passed.some(({ service }) => services.has(service));
  if (services.size === 0 || isTestedAlike) return { kind: "green" };
  if (wasRed) return { kind: "vanished" };
  if (settings.allowNone) return { kind: "unchecked" };
  const skipped = namesInState(checks, "skipped");
  if (skipped.length > 0) return { kind: "missing", instead: { kind: "skipped", names: skipped } };
  if (passed.length === 0) return { kind: "missing" };
  return { kind: "missing", instead: { kind: "other-service", names: namesInState(checks, "success") } };
}

function namesInState(checks: readonly Check[], wanted: Check["state"]): string[] {
  return checks.filter(({ state }) => state === wanted).map(({ name }) => name);
}

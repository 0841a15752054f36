/** Judges one commit by its checks. The verdict is data: the feature that asks decides what follows, and words it. */
import type { Check } from "../forge/forge.ts";
import type { Settings } from "../settings/schema.ts";
import type { CommitChecks } from "./read.ts";

export interface ChecksContext {
  readonly settings: Settings["checks"];
  readonly nowMs: number;
  /** Whether this commit is known to have been red earlier. */
  readonly wasRed: boolean;
  /** Whether the base's recent commits have checks. Unset if that is not known. */
  readonly baseHasChecks?: boolean;
}

export type ChecksVerdict = ChecksPassed | ChecksFailed | ChecksUndecided;

type ChecksPassed =
  | { readonly kind: "green" }
  /** No check was reported, and none is expected. */
  | { readonly kind: "unchecked" };

type ChecksFailed =
  | { readonly kind: "red"; readonly names: readonly string[] }
  | { readonly kind: "timed-out"; readonly names: readonly string[] }
  /** The commit has no check now, but it was red earlier. */
  | { readonly kind: "vanished" }
  /** The commit has no check, though the base has some. */
  | { readonly kind: "missing" };

/** A verdict with an `untilMs` changes by itself at that time. */
type ChecksUndecided =
  | { readonly kind: "unfinished"; readonly names: readonly string[]; readonly untilMs: number }
  /** Nothing is unfinished, but the grace period, in which more checks may register, is not over. */
  | { readonly kind: "in-grace"; readonly untilMs: number }
  | { readonly kind: "forge-unreadable"; readonly why: string }
  /** The commit has no check, so the verdict depends on `baseHasChecks`. */
  | { readonly kind: "base-unknown" };

export function judgeChecks(
  { checks, unreadable, seenMs }: CommitChecks,
  { settings, nowMs, wasRed, baseHasChecks }: ChecksContext,
): ChecksVerdict {
  const failed = failedNames(checks);
  if (failed.length > 0) return { kind: "red", names: failed };
  if (unreadable) return { kind: "forge-unreadable", why: unreadable };

  const unreported = settings.required.filter((name) => !checks.some((check) => check.name === name));
  const names = [...unreported, ...namesInState(checks, "pending")];
  if (names.length > 0) {
    const untilMs = seenMs + 1000 * settings.timeoutSeconds;
    return nowMs < untilMs ? { kind: "unfinished", names, untilMs } : { kind: "timed-out", names };
  }
  if (settings.required.length > 0) return { kind: "green" };

  // Without a list of required checks, a quick one can pass before a slow one has registered.
  const untilMs = seenMs + 1000 * settings.graceSeconds;
  if (nowMs < untilMs) return { kind: "in-grace", untilMs };
  if (checks.length > 0) return { kind: "green" };

  if (wasRed) return { kind: "vanished" };
  if (settings.allowNone || baseHasChecks === false) return { kind: "unchecked" };
  return { kind: baseHasChecks ? "missing" : "base-unknown" };
}

export function failedNames(checks: readonly Check[]): string[] {
  return namesInState(checks, "failure");
}

function namesInState(checks: readonly Check[], wanted: Check["state"]): string[] {
  return checks.filter(({ state }) => state === wanted).map(({ name }) => name);
}

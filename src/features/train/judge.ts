/** The rules for what a train's checks say. */

import { listNames } from "../../analysis/report/wording.ts";
import { sameJobs } from "../../checks/failures.ts";
import type { ChecksVerdict } from "../../checks/judge.ts";
import { judgeChecks } from "../../checks/judge.ts";
import type { Check } from "../../forge/forge.ts";
import type { Oid } from "../../git/object.ts";
import type { TrainRecord } from "./records.ts";
import type { QueueSnapshot, QueueStep } from "./snapshot.ts";
import { store } from "./snapshot.ts";

/** Returns the step that a train's checks call for, or a rest that says when they time out. */
export function judgeTrain(snapshot: QueueSnapshot, train: TrainRecord): QueueStep {
  const { nowMs, base } = snapshot;
  const verdict = verdictOn(snapshot, train);
  if (verdict.kind === "read-checks") return verdict;
  const become = (changes: Partial<TrainRecord>): QueueStep => store({ trains: [{ ...train, ...changes }] });
  if (verdict.kind === "green") {
    const passed = { hasPassed: true, failures: undefined, excuse: undefined, why: undefined };
    return train.hasPassed ? { kind: "rest" } : become({ ...passed, state: "green" });
  }
  if (verdict.kind === "forge-unreadable" || verdict.kind === "base-unknown") return { kind: "rest" };
  if (verdict.kind === "red")
    return train.failures ? { kind: "rest" } : { kind: "fail", train, names: verdict.names };
  if (train.state === "red") return { kind: "rest" };
  // Somebody has started a check again.
  if (train.hasPassed) return become({ state: "testing", hasPassed: undefined, sinceMs: nowMs });
  const timeoutMs = train.sinceMs + 1000 * snapshot.settings.checks.timeoutSeconds;
  if (verdict.kind === "in-grace") return { kind: "rest", untilMs: verdict.untilMs };
  if (nowMs < timeoutMs) return { kind: "rest", untilMs: timeoutMs };
  const lack =
    "names" in verdict ? `${listNames(verdict.names)} did not finish` : "no check showed it to be tested";
  return become({
    state: "red",
    excuse: { kind: "silence", sinceMs: nowMs },
    why: `Its checks timed out: ${lack} in ${snapshot.settings.checks.timeoutSeconds} s. Nobody is blamed. Make CI run for train/*, or for draft pull requests into ${base.name}, and queue any of its members again.`,
  });
}

/** Returns the verdict on a train's checks, or the step that reads what is needed for it. */
export function verdictOn(
  snapshot: QueueSnapshot,
  { headSha, testedAs, sinceMs }: TrainRecord,
): ChecksVerdict | (QueueStep & { kind: "read-checks" }) {
  const own = verdictOnCommit(snapshot, headSha, sinceMs);
  if (!testedAs || ["read-checks", "green", "red"].includes(own.kind)) return own;
  const earlier = verdictOnCommit(snapshot, testedAs, 0);
  return earlier.kind === "read-checks" || earlier.kind === "green" ? earlier : own;
}

function verdictOnCommit(snapshot: QueueSnapshot, sha: Oid, seenMs: number): ReturnType<typeof verdictOn> {
  const { checks, recentBase, nowMs } = snapshot;
  const settings = snapshot.settings.checks;
  const read = checks[sha];
  if (!read) return { kind: "read-checks", sha };
  const judge = (baseChecks?: readonly Check[]): ChecksVerdict =>
    judgeChecks({ ...read, seenMs }, { settings, nowMs, wasRed: false, baseChecks });
  let verdict = judge();
  if (verdict.kind === "base-unknown") {
    const unread = recentBase.find((commit) => !checks[commit]);
    if (unread) return { kind: "read-checks", sha: unread };
    if (recentBase.some((commit) => checks[commit]?.unreadable)) return verdict;
    const all = recentBase.flatMap((commit) => checks[commit]?.checks ?? []);
    verdict = judge(all.filter(({ state }) => state !== "skipped"));
  }
  // A phase may merge what has no check in a project that has none. A train may not, unless that is turned on.
  if (verdict.kind !== "unchecked") return verdict;
  return settings.allowNone ? { kind: "green" } : { kind: "missing" };
}

/** Says how the base stands on the checks that a train has failed. It is `fine` where it does not have them. */
export function baseOn(
  { currentBase, checks }: QueueSnapshot,
  { failures = [] }: TrainRecord,
): "red" | "pending" | "unreadable" | "fine" | (QueueStep & { kind: "read-checks" }) {
  const names = failures.map(({ name }) => name);
  for (const sha of currentBase) {
    const read = checks[sha];
    if (!read) return { kind: "read-checks", sha };
    if (read.unreadable) return "unreadable";
    const states = sameJobs(names, read.checks).map(({ state }) => state);
    if (states.includes("failure")) return "red";
    if (states.includes("pending")) return "pending";
    if (states.includes("success")) break;
  }
  return "fine";
}

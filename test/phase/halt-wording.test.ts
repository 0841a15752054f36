/** Halts are stored as sentences in users' logs, so each sentence is pinned here as it has been written so far. */
import { expect, test } from "vitest";
import {
  describeHalt,
  describePlanFault,
  failureIn,
  type Halt,
  parseHalt,
} from "../../src/features/phase/halts.ts";
import { logEntry, readLog } from "../../src/features/phase/log.ts";
import type { MergeObstacle } from "../../src/features/phase/merge-branch.ts";

const sha = "0123456789abcdef0123456789abcdef01234567";
const blocked = (obstacle: MergeObstacle): Halt => ({ kind: "merge-blocked", into: "phase/1-p", obstacle });
const finding = (name: string) => ({
  message: `${name} is gone.`,
  fix: { text: `At b.ts:2 of b, do without ${name}.` },
  locations: [
    { path: "a.ts", line: 1 },
    { path: "b.ts", line: 2 },
  ],
});

const SENTENCES: [Halt, string][] = [
  [
    {
      kind: "drift",
      drift: ["card 2 is listed twice; remove one", "there is no card 3; add it, or take it off the list"],
    },
    "the list has drift: card 2 is listed twice; remove one; and there is no card 3; add it, or take it off the list. Then run the phase again.",
  ],
  [{ kind: "no-cards" }, "the list has no cards. Add some, then run the phase again."],
  [
    { kind: "phase-branch-missing", branch: "phase/1-p" },
    "its branch phase/1-p is missing. Push it back, or run the phase again to cut a new one.",
  ],
  [
    {
      kind: "freshen-blocked",
      base: "main",
      branch: "phase/1-p",
      obstacle: { kind: "textual-conflict", paths: ["a", "b"] },
    },
    "merging main into phase/1-p conflicts in a, b. Push a fix to phase/1-p, then run the phase again.",
  ],
  [
    { kind: "held-by-other", assignee: "bob" },
    "bob holds it. Have them hand it over, or move it to backlog; then run the phase again.",
  ],
  [{ kind: "archived" }, "it is archived. Take it off the list, or bring it back; then run the phase again."],
  [
    { kind: "moved-back", stage: "to-do" },
    "it was moved back to to-do. To launch it once more, run the phase again.",
  ],
  [
    { kind: "member-branch-missing", branch: "task/2-t" },
    "its branch task/2-t is missing. Push it back, or move the card to to-do; then run the phase again.",
  ],
  [
    blocked({ kind: "unrelated-histories" }),
    "merging it into phase/1-p is refused, since the two share no history. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    blocked({ kind: "undecided", path: "big.txt", why: "it is too large" }),
    "merging it into phase/1-p cannot be decided at big.txt: it is too large. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    blocked({ kind: "textual-conflict", paths: [..."abcdefghijklmnopqrstuv"] }),
    "merging it into phase/1-p conflicts in a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t and 2 more. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    blocked({ kind: "semantic-conflict", findings: [..."wxyz"].map(finding) }),
    "merging it into phase/1-p has a semantic conflict: w is gone (a.ts:1, b.ts:2); x is gone (a.ts:1, b.ts:2); y is gone (a.ts:1, b.ts:2) and 1 more. At b.ts:2 of b, do without w. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    { kind: "declined", reason: "which cart?" },
    'it declined: "which cart?". Answer that on the card, then run the phase again.',
  ],
  [
    { kind: "run-failed", exitCode: 3, lastLine: "boom" },
    'its run failed with exit code 3: "boom". Put that right, then run the phase again.',
  ],
  [
    { kind: "run-failed", exitCode: 3, lastLine: "" },
    "its run failed with exit code 3. Put that right, then run the phase again.",
  ],
  [
    { kind: "run-committed-nothing", lastLine: "done" },
    'its run committed nothing: "done". Put that right, then run the phase again.',
  ],
  [
    { kind: "run-expired", runner: "laptop" },
    "its run failed: the lease of laptop ran out. See that runner's log for where any work is kept, then run the phase again.",
  ],
  [
    { kind: "run-unclaimed", fault: "the runner's workflow had not begun 10 minutes after its dispatch" },
    "the runner's workflow had not begun 10 minutes after its dispatch. Put that right, then run the phase again.",
  ],
  [{ kind: "run-stopped" }, "its run was stopped. Put that right, then run the phase again."],
  [
    { kind: "run-lost" },
    "its run was lost, and ended without reaching review. Put that right, then run the phase again.",
  ],
  [
    { kind: "plan-fault", fault: describePlanFault({ kind: "pushed", branch: "task/2-t" }) },
    "its plan run pushed to task/2-t, though no work may start before a plan is approved. Take that off the branch, then run the phase again.",
  ],
  [
    { kind: "plan-fault", fault: describePlanFault({ kind: "empty" }) },
    "its plan run wrote no plan. Check the agent, then run the phase again.",
  ],
  [
    { kind: "plan-fault", fault: describePlanFault({ kind: "too-large" }) },
    "its plan is larger than 256 KiB. Ask on the card for a shorter one, then run the phase again.",
  ],
  [{ kind: "plan-abandoned" }, "its plan was abandoned. To have it planned anew, run the phase again."],
  [{ kind: "plan-lost" }, "its plan was lost. To have it planned anew, run the phase again."],
  [
    { kind: "checks-red", sha, names: ["test", "lint"] },
    "checks are red on 0123456789ab: lint and test. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    { kind: "checks-timed-out", sha, names: ["test"], timeoutSeconds: 3600 },
    "checks timed out on 0123456789ab: test did not finish in 3600 s. Start them again, or raise checks.timeoutSeconds; then run the phase again.",
  ],
  [
    { kind: "checks-vanished", sha },
    "checks are missing on 0123456789ab, where they were red before. Push a fix, or move the card to to-do; then run the phase again.",
  ],
  [
    { kind: "checks-missing", sha, base: "main" },
    "checks are missing on 0123456789ab, though main has some. Add phase/** to the branches that CI runs for, or set checks.allowNone; then run the phase again.",
  ],
];

function haltIn(text: string) {
  return readLog([{ at: "2026-12-25 09:00", text }]).halt;
}

test.each(SENTENCES)("the halt %j keeps its sentence, which the log gives back", (halt, text) => {
  expect(describeHalt(halt)).toBe(text);
  expect(logEntry.halted(halt)).toBe(`halted — ${text}`);
  expect(logEntry.halted(halt, "2")).toBe(`halted at 2 — ${text}`);
  const parsed =
    halt.kind === "checks-red" ? { kind: "checks-red", shortSha: "0123456789ab" } : { kind: "other" };
  expect(haltIn(`halted at 2 — ${text}`)).toEqual({ ...parsed, at: "2", text });
});

test.each([
  ["Halted at #007: waiting for legal", "7", "waiting for legal"],
  ["halted", undefined, ""],
  ["halted — checks are red on main", undefined, "checks are red on main"],
  [
    'halted at 2 — it declined: "checks are red on 0123456789ab"',
    "2",
    'it declined: "checks are red on 0123456789ab"',
  ],
])("the entry %j is a halt that no rule recognises, and its text is kept", (entry, at, text) => {
  expect(haltIn(entry)).toEqual({ kind: "other", at, text });
});

test("an agent is told the cause of each failed attempt, and nothing of the other halts", () => {
  expect(SENTENCES.flatMap(([, text]) => failureIn(haltIn(`halted at 2 — ${text}`)) ?? [])).toEqual([
    'it declined: "which cart?"',
    'its run failed with exit code 3: "boom"',
    "its run failed with exit code 3",
    'its run committed nothing: "done"',
    "its run failed: the lease of laptop ran out",
    "its run was lost, and ended without reaching review",
    "its plan run pushed to task/2-t, though no work may start before a plan is approved",
    "its plan run wrote no plan",
    "its plan is larger than 256 KiB",
    "checks are red on 0123456789ab: lint and test",
  ]);
  const lastLine = "No disk. Free some, then run the phase again.";
  expect(failureIn(parseHalt(describeHalt({ kind: "run-failed", exitCode: 1, lastLine })))).toBe(
    `its run failed with exit code 1: "${lastLine}"`,
  );
});

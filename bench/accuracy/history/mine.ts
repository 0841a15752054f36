/** Has the compiler judge candidates, until a set holds enough breaks and harmless pairs. */
import { createHash } from "node:crypto";
import { compareText, groupBy } from "../../../src/util/collections.ts";
import type { Judge } from "../judge.ts";
import type { Candidate, Relation } from "./candidates.ts";
import { type CaseSet, isBreak, type Outcome } from "./case-set.ts";
import { replay } from "./replay.ts";

/** The most cases that one commit is in, and the most of its candidates that may come to nothing. */
const CASES_PER_COMMIT = 3;
const FAILURES_PER_COMMIT = 2;
/** The relations take these turns. The likeliest to break comes most often, and none is left out. */
const TURNS: readonly Relation[] = [
  "declaration",
  "declaration",
  "neighbour",
  "declaration",
  "declaration",
  "edit",
];

export interface MiningGoal {
  /** How many breaks to find, and how many harmless pairs. */
  readonly count: number;
  readonly untilMs: number;
}

export async function mine(
  set: CaseSet,
  judge: Judge,
  candidates: readonly Candidate[],
  goal: MiningGoal,
): Promise<void> {
  const queues = groupBy(inOrder(candidates), ({ relation }) => relation);
  const counted = (broken: boolean): number => set.cases.filter((one) => isBreak(one) === broken).length;
  // Harmless pairs are easy to come by, so they may run only a little ahead of the breaks.
  const wantsHarmless = (): boolean => counted(false) < Math.min(goal.count, counted(true) + 10);
  const isDone = (): boolean =>
    Math.min(counted(true), counted(false)) >= goal.count || Date.now() > goal.untilMs;
  for (let turn = 0, idle = 0; idle < TURNS.length && !isDone(); turn++) {
    const relation = TURNS[turn % TURNS.length];
    const wanted = relation === "neighbour" ? wantsHarmless() : true;
    const candidate = wanted ? queues.get(relation)?.find((one) => isOpen(set, one)) : undefined;
    idle = candidate ? 0 : idle + 1;
    if (!candidate) continue;
    const outcome = await attempt(set, judge, candidate, wantsHarmless());
    set.tried[keyOf(candidate)] = outcome;
    set.save();
    console.log(
      `${keyOf(candidate)} ${relation}: ${outcome} (${counted(true)} breaks, ${counted(false)} harmless)`,
    );
  }
}

/** Shuffles the later commits, and keeps each one's candidates together, so that they share verdicts. */
function inOrder(candidates: readonly Candidate[]): Candidate[] {
  const rankOf = (sha: string): string => createHash("sha256").update(sha).digest("hex");
  return [...groupBy(candidates, ({ later }) => rankOf(later.sha))]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, own]) =>
      own.toSorted((a, b) => Number(b.whole) - Number(a.whole) || b.earlier.index - a.earlier.index),
    );
}

function keyOf({ earlier, later, whole }: Candidate): string {
  return `${later.sha.slice(0, 10)} ${earlier.sha.slice(0, 10)} ${whole ? "whole" : "part"}`;
}

function isOpen({ cases, tried }: CaseSet, candidate: Candidate): boolean {
  if (keyOf(candidate) in tried) return false;
  const { earlier, later } = candidate;
  const casesWith = (sha: string) => cases.filter((one) => one.earlier.sha === sha || one.later.sha === sha);
  const prefix = later.sha.slice(0, 10);
  const outcomes = Object.keys(tried).flatMap((key) => (key.startsWith(prefix) ? tried[key] : []));
  return (
    !outcomes.includes("no verdict") &&
    outcomes.filter((outcome) => outcome !== "break" && outcome !== "conflict").length <
      FAILURES_PER_COMMIT &&
    [earlier, later].every(({ sha }) => casesWith(sha).length < CASES_PER_COMMIT) &&
    !casesWith(later.sha).some((one) => one.earlier.sha === earlier.sha)
  );
}

/** Judges one candidate with as few runs of the compiler as it can, and stores it if it is a case. */
async function attempt(
  set: CaseSet,
  judge: Judge,
  candidate: Candidate,
  wantsHarmless: boolean,
): Promise<Outcome> {
  const { git } = set;
  const { earlier, later, relation, whole, names } = candidate;
  const sides = replay(git, candidate);
  const { left, right } = sides;
  const [merge] = git.mergeAll([[left, right]]);
  if (!merge.clean || git.lines(["rev-parse", `${left}^{tree}`, `${right}^{tree}`]).includes(merge.tree))
    return "conflict";
  // The later commit and its parent are real, so their errors are the project's own and no side's fault.
  const suspects = await judge.newErrors(merge.tree, later.sha);
  if (!(await judge.isWhollyChecked(merge.tree)) && !(await judge.isWhollyChecked(later.sha)))
    return "no verdict";
  if (suspects.length === 0 && !wantsHarmless) return "spare";
  if ((await judge.newErrors(right, later.sha)).length > 0) return "side fails";
  if (!(await judge.isWhollyChecked(left)) || !(await judge.isWhollyChecked(right))) return "no verdict";
  const errors = await judge.newErrors(merge.tree, later.sha, left, right);
  if (errors.length === 0 && (suspects.length > 0 || !wantsHarmless)) return "spare";

  const id = set.cases.length + 1;
  const updates = Object.entries(sides).map(([side, sha]) => `update refs/heads/${id}/${side} ${sha}\n`);
  git.run(["update-ref", "--stdin"], updates.join(""));
  const [first, second] = [earlier, later].map(({ sha, subject }) => ({ sha, subject }));
  set.cases.push({ id, earlier: first, later: second, relation, whole, names, errors });
  return errors.length > 0 ? "break" : "harmless";
}

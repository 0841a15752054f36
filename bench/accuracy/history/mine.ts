/** Has the compiler judge candidates, until a set holds enough breaks and harmless pairs. */
import { createHash } from "node:crypto";
import { compareText, groupBy } from "../../../src/util/collections.ts";
import { identityOf } from "../checkers/checker.ts";
import type { Judge } from "../judge.ts";
import type { Candidate, Extent, Relation } from "./candidates.ts";
import { type CaseSet, isBreak, type Outcome } from "./case-set.ts";
import { replay } from "./replay.ts";

/** The most cases that one commit is in. */
const CASES_PER_COMMIT = 3;
/** A later commit is put aside after this many pairs that do not break, until all others are too. */
const PATIENCE = [1, 3];
const EXTENTS: readonly Extent[] = ["whole", "blocks", "hunks"];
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
  /** Receives a line of progress for each candidate. */
  readonly onAttempt?: (line: string) => void;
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
    const queue = wanted ? (queues.get(relation) ?? []) : [];
    const isOpen = openness(set);
    const candidate = PATIENCE.reduce<Candidate | undefined>(
      (found, patience) => found ?? queue.find((one) => isOpen(one, patience)),
      undefined,
    );
    idle = candidate ? 0 : idle + 1;
    if (!candidate) continue;
    const outcome = await attempt(set, judge, candidate, wantsHarmless());
    set.tried[keyOf(candidate)] = outcome;
    set.save();
    goal.onAttempt?.(
      `${keyOf(candidate)} ${relation}: ${outcome} (${counted(true)} breaks, ${counted(false)} harmless)`,
    );
  }
}

/**
 * Shuffles the later commits, and keeps each one's candidates together, so that they share verdicts. Single hunks
 * come last, since the rest of a project seldom compiles without them. So do two in three whole commits, which
 * take several times as long to judge as blocks.
 */
function inOrder(candidates: readonly Candidate[]): Candidate[] {
  const rankOf = ({ later, extent }: Candidate): string => {
    const hash = hashOf(later.sha);
    const waits = extent === "hunks" || (extent === "whole" && Number.parseInt(hash.slice(-4), 16) % 3 > 0);
    return `${waits} ${hash}`;
  };
  return [...groupBy(candidates, rankOf)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, own]) =>
      own.toSorted(
        (a, b) => EXTENTS.indexOf(a.extent) - EXTENTS.indexOf(b.extent) || b.earlier.index - a.earlier.index,
      ),
    );
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function keyOf({ earlier, later, extent }: Candidate): string {
  return `${later.sha.slice(0, 10)} ${earlier.sha.slice(0, 10)} ${extent}`;
}

/** Returns a test of whether a candidate is still worth the compiler's time, and within the limits for its commits. */
function openness({ cases, tried }: CaseSet): (candidate: Candidate, patience: number) => boolean {
  const attempts = groupBy(Object.entries(tried), ([key]) => key.slice(0, 10));
  const uses = groupBy(
    cases.flatMap(({ earlier, later }) => [earlier.sha, later.sha, earlier.sha + later.sha]),
    (key) => key,
  );
  return (candidate, patience) => {
    const { earlier, later, extent } = candidate;
    const own = attempts.get(later.sha.slice(0, 10)) ?? [];
    const count = (...outcomes: Outcome[]): number =>
      own.filter(([, outcome]) => outcomes.includes(outcome)).length;
    return (
      !(keyOf(candidate) in tried) &&
      !uses.has(earlier.sha + later.sha) &&
      [earlier, later].every(({ sha }) => (uses.get(sha)?.length ?? 0) < CASES_PER_COMMIT) &&
      count("no verdict") === 0 &&
      count("harmless", "spare", "doubtful") < patience &&
      own.filter(([key, outcome]) => outcome === "side fails" && key.endsWith(extent)).length < patience
    );
  };
}

/** Judges one candidate with as few runs of the compiler as it can, and stores it if it is a case. */
async function attempt(
  set: CaseSet,
  judge: Judge,
  candidate: Candidate,
  wantsHarmless: boolean,
): Promise<Outcome> {
  const { git } = set;
  const { earlier, later, relation, extent, names } = candidate;
  const sides = replay(git, candidate);
  const { left, right } = sides;
  const [merge] = git.mergeAll([[left, right]]);
  if (!merge.clean || git.lines(["rev-parse", `${left}^{tree}`, `${right}^{tree}`]).includes(merge.tree))
    return "conflict";
  // Nothing seems to name the blocks, so most candidates are decided by the files that hold them.
  const paths = candidate.undos.flatMap(({ path }) => [
    path,
    later.changes.find(({ from }) => from === path)?.to ?? path,
  ]);
  const verdicts = extent === "blocks" ? judge.focusedOn([...new Set(paths)]) : judge;
  // The left side and the later commit are real commits, so their errors are the project's own.
  if (!(await verdicts.isWhollyChecked(left))) return "no verdict";
  const old = new Set((await verdicts.errors(left)).map(identityOf));
  const baseline = old.size > 0 ? [left, later.sha] : [];
  const errors = (await verdicts.newErrors(merge.tree, ...baseline)).filter(
    (error) => !old.has(identityOf(beforeMove(error, later))),
  );
  if (errors.length === 0 && !wantsHarmless) return "spare";
  if ((await verdicts.newErrors(right, ...baseline)).length > 0) return "side fails";
  if (!(await verdicts.isWhollyChecked(right))) return "no verdict";
  if (extent === "blocks" && (await judge.newErrors(right, left, later.sha)).length > 0) return "side fails";
  // An error that neither side has may be outside the focus, or may have broken the later commit too.
  for (const one of errors.length === 0 ? [verdicts, judge] : [])
    if ((await one.newErrors(merge.tree, left, right)).length > 0) return "doubtful";

  const id = set.cases.length + 1;
  const updates = Object.entries(sides).map(([side, sha]) => `update refs/heads/${id}/${side} ${sha}\n`);
  git.run(["update-ref", "--stdin"], updates.join(""));
  const [first, second] = [earlier, later].map(({ sha, subject }) => ({ sha, subject }));
  set.cases.push({ id, earlier: first, later: second, relation, extent, names, errors });
  return errors.length > 0 ? "break" : "harmless";
}

/** Returns an error with the path that its file had before a commit moved it. */
function beforeMove(error: string, { changes }: Candidate["later"]): string {
  const { from, to } = changes.find((change) => error.startsWith(`${change.to}:`)) ?? {};
  return from && to ? from + error.slice(to.length) : error;
}

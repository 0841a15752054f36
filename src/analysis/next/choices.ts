/** Groups the branches that conflict with each other into choices, and suggests the winners of each. */
import { compareText, connectedParts, sortedSet } from "../../util/collections.ts";
import type { Choice } from "../report/schema.ts";
import { listNames, pathsOf } from "../report/wording.ts";
import { type Contender, largestSets } from "./largest-set.ts";
import type { StepFacts } from "./next-step.ts";

const PATHS_MAX = 5;

/** Sums of ages stay below one point of readiness, and sums of readiness below one branch, for 1,024 branches. */
const WORTH = { age: 1, readiness: 2 ** 21, branch: 2 ** 36 };
const CHECK_POINTS = { green: 2, none: 1, pending: 0, unknown: 0, red: 0 };
const REVIEW_POINTS = { approved: 2, none: 1, required: 0, unknown: 0, changes_requested: 0 };
const NOT_DRAFT_POINTS = 5;

/**
 * Returns the choices, largest first. `choosing` has the branches whose step is `choose`, and `waiting` those that
 * wait for another, through which a winner may depend on another choice.
 */
export function findChoices(
  choosing: readonly StepFacts[],
  waiting: readonly StepFacts[],
  landing: ReadonlySet<string>,
): Choice[] {
  const winners = new Set<string>();
  const unproven = new Set<string>();
  for (const [group, { members, proven }] of largestSets(contendersOf(choosing, waiting, landing))) {
    for (const { name } of members) winners.add(name);
    if (!proven) for (const { name } of group) unproven.add(name);
  }
  const named = new Map(choosing.map((facts) => [facts.branch.name, facts]));
  const rivalsOf = ({ held }: StepFacts): StepFacts[] =>
    held?.why === "conflict" ? held.with.flatMap((name) => named.get(name) ?? []) : [];
  return connectedParts(choosing, rivalsOf)
    .map((part): Choice => {
      const members = [...part];
      const branches = sortedSet(members.map(({ branch }) => branch.name));
      const prefer = branches.filter((name) => winners.has(name));
      const why =
        prefer.length > 0
          ? whySuggested(members, prefer.length, !branches.some((name) => unproven.has(name)))
          : whyNone(members, landing, winners);
      return { branches, paths: busiestPaths(members), suggestion: { prefer, why } };
    })
    .sort((a, b) => b.branches.length - a.branches.length || compareText(a.branches[0], b.branches[0]));
}

/** Leaves out the branches that have already lost to one in the landing order. */
function contendersOf(
  choosing: readonly StepFacts[],
  waiting: readonly StepFacts[],
  landing: ReadonlySet<string>,
): Contender[] {
  const newestFirst = choosing.toSorted(
    ({ branch: a }, { branch: b }) =>
      compareText(b.committedAt, a.committedAt) || compareText(b.name, a.name),
  );
  const entries = [
    ...newestFirst.map((facts, age) => ({
      facts,
      worth: WORTH.branch + WORTH.readiness * readinessPoints(facts) + WORTH.age * age,
    })),
    ...waiting.map((facts) => ({ facts, worth: 0 })),
  ]
    .filter(({ facts: { held } }) => held?.why === "conflict" || held?.why === "waits_for")
    .filter(({ facts }) => !facts.constraints.excludes.some((name) => landing.has(name)))
    .map(({ facts: { constraints }, worth }) => ({
      constraints,
      contender: {
        name: constraints.name,
        worth,
        excludes: new Set<Contender>(),
        needs: [] as Contender[][],
      },
    }));
  const named = new Map(entries.map(({ contender }) => [contender.name, contender]));
  const among = (names: readonly string[]): Contender[] => names.flatMap((name) => named.get(name) ?? []);
  for (const { constraints, contender } of entries) {
    contender.excludes = new Set(among(constraints.excludes));
    contender.needs = constraints.needs
      .filter((group) => !group.some((name) => landing.has(name)))
      .map(among);
  }
  return [...named.values()];
}

/** A phase that is still at work has no pull request yet, and is no readier than a draft. */
function readinessPoints({ readiness: { checks, pulls }, constraints }: StepFacts): number {
  if (constraints.unfinishedPhase) return CHECK_POINTS[checks];
  const ofPulls = pulls.map(({ draft, review }) => (draft ? 0 : NOT_DRAFT_POINTS) + REVIEW_POINTS[review]);
  return CHECK_POINTS[checks] + (pulls.length > 0 ? Math.min(...ofPulls) : NOT_DRAFT_POINTS);
}

function whyNone(
  members: readonly StepFacts[],
  landing: ReadonlySet<string>,
  winners: ReadonlySet<string>,
): string {
  const ahead = members.flatMap(({ held }) => held?.with ?? []).filter((name) => landing.has(name));
  if (ahead.length > 0)
    return `None can land together with ${listNames(ahead)}, which the landing order has.`;
  const excluding = members
    .flatMap(({ constraints }) => constraints.excludes)
    .filter((name) => landing.has(name) || winners.has(name));
  return excluding.length > 0
    ? `None is suggested beside ${listNames(excluding)}, since the change is the same or the merge cannot be decided.`
    : "Each builds on a branch that cannot land yet.";
}

function whySuggested(members: readonly StepFacts[], winners: number, proven: boolean): string {
  const rivals = members.flatMap(({ held }) => held?.with ?? []);
  if (members.length === 1) return `It conflicts only with ${listNames(rivals)}, which cannot land yet.`;
  if (!proven)
    return `The ${winners} suggested branches have no conflict with each other. The search was cut short, so a larger set may exist.`;
  return winners === 1
    ? `Only one of the ${members.length} can land. The suggested one is the readiest, and then the oldest.`
    : `The ${winners} suggested branches have no conflict with each other, and no larger set of the ${members.length} can land.`;
}

/** Returns the files that are part of the most conflicts that hold these branches. */
function busiestPaths(members: readonly StepFacts[]): string[] {
  const counts = new Map<string, number>();
  for (const pair of new Set(members.flatMap(({ conflicts }) => conflicts)))
    for (const path of pathsOf(pair)) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts]
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || compareText(a, b))
    .slice(0, PATHS_MAX)
    .map(([path]) => path);
}

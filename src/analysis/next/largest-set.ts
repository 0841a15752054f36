/** Finds the most valuable set of branches that can land together: an independent set whose members have prerequisites. */
import { connectedParts } from "../../util/collections.ts";

export interface Contender {
  readonly name: string;
  readonly worth: number;
  /** The contenders that cannot be in a set with this one. Each of them lists this one too. */
  readonly excludes: ReadonlySet<Contender>;
  /** The set must hold one contender of each group before it can take this one. */
  readonly needs: readonly (readonly Contender[])[];
}

export interface LargestSet {
  /** Each comes after what it needs. */
  readonly members: readonly Contender[];
  /** False if the search was cut short, so that a better set may exist. */
  readonly proven: boolean;
}

/** The problem is NP-hard. After looking at this many contenders and conflicts, the search settles for a greedy set. */
const EFFORT_MAX = 2_000_000;

type Contenders = ReadonlySet<Contender>;

/** Returns one set for each group of contenders that neither exclude nor need those of another group. */
export function largestSets(contenders: readonly Contender[]): Map<Contenders, LargestSet> {
  const search = new Search();
  // The small groups go first, so that one huge group cannot use up the effort of all.
  const groups = independentGroups(new Set(contenders)).sort((a, b) => a.size - b.size);
  return new Map(
    groups.map((group) => {
      const members = search.best(group, new Set());
      return [group, { members: members ?? greedySet(group), proven: members !== undefined }];
    }),
  );
}

class Search {
  #effort = 0;
  readonly #known = new Map<string, readonly Contender[]>();

  /** Returns the best addition to `taken` from one connected group, or undefined once the effort is spent. */
  best(group: Contenders, taken: Contenders): readonly Contender[] | undefined {
    for (const { excludes } of group) this.#effort += 1 + excludes.size;
    if (this.#effort > EFFORT_MAX && group.size > 2) return undefined;
    const key = [...group]
      .map(({ name, needs }) => [name, ...needs.map((some) => +meets(taken, some))])
      .join(" ");
    const best = this.#known.get(key) ?? this.#branch(group, taken);
    if (best) this.#known.set(key, best);
    return best;
  }

  #branch(group: Contenders, taken: Contenders): readonly Contender[] | undefined {
    const ready = byFewestRivals(group, taken);
    if (ready.length === 0) return [];
    const isSafe = outranksItsRivals(ready[0], group);
    const contender = isSafe ? ready[0] : ready[ready.length - 1];
    const rest = this.#bestOfGroups(leftAfterTaking(contender, group), new Set([...taken, contender]));
    const including = rest && [contender, ...rest];
    if (isSafe || !including) return including;
    const excluding = this.#bestOfGroups(new Set([...group].filter((other) => other !== contender)), taken);
    return excluding && (worthOf(excluding) > worthOf(including) ? excluding : including);
  }

  #bestOfGroups(contenders: Contenders, taken: Contenders): readonly Contender[] | undefined {
    const members: Contender[] = [];
    for (const group of independentGroups(contenders)) {
      const best = this.best(group, taken);
      if (!best) return undefined;
      members.push(...best);
    }
    return members;
  }
}

function greedySet(group: Contenders): Contender[] {
  const taken = new Set<Contender>();
  for (let left = group; ; ) {
    const [next] = byFewestRivals(left, taken);
    if (!next) return [...taken];
    taken.add(next);
    left = leftAfterTaking(next, left);
  }
}

/** Lists the contenders whose needs are met, those with the fewest rivals first, and then the most valuable. */
function byFewestRivals(group: Contenders, taken: Contenders): Contender[] {
  return [...group]
    .filter(({ needs }) => needs.every((some) => meets(taken, some)))
    .map((contender) => ({ contender, rivals: rivalsIn(group, contender).length }))
    .sort((a, b) => a.rivals - b.rivals || b.contender.worth - a.contender.worth)
    .map(({ contender }) => contender);
}

/** Whether some best set has the contender: a set can hold only one of its rivals, and loses nothing by the swap. */
function outranksItsRivals(contender: Contender, group: Contenders): boolean {
  const rivals = rivalsIn(group, contender);
  const needed = new Set([...group].flatMap(({ needs }) => needs.flat()));
  return rivals.every(
    (rival) =>
      rival.worth <= contender.worth &&
      !needed.has(rival) &&
      rivals.every((other) => other === rival || rival.excludes.has(other)),
  );
}

function independentGroups(contenders: Contenders): Contenders[] {
  const neededBy = new Map([...contenders].map((contender) => [contender, [] as Contender[]]));
  for (const contender of contenders)
    for (const needed of contender.needs.flat()) neededBy.get(needed)?.push(contender);
  return connectedParts(contenders, (one) => [
    ...one.excludes,
    ...one.needs.flat(),
    ...(neededBy.get(one) ?? []),
  ]);
}

function leftAfterTaking(contender: Contender, group: Contenders): Contenders {
  return new Set([...group].filter((other) => other !== contender && !contender.excludes.has(other)));
}

function rivalsIn(group: Contenders, { excludes }: Contender): Contender[] {
  return [...excludes].filter((other) => group.has(other));
}

function meets(taken: Contenders, some: readonly Contender[]): boolean {
  return some.some((contender) => taken.has(contender));
}

function worthOf(members: readonly Contender[]): number {
  return members.reduce((sum, { worth }) => sum + worth, 0);
}

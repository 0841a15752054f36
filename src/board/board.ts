/** A board's cards, with each phase's list resolved against them. */

import type { TreeEntry } from "../git/tree.ts";
import { groupBy } from "../util/collections.ts";
import type { CardContent } from "./card.ts";
import { compareNumbers, type Stage } from "./names.ts";

/** What is known of a card from its path alone. */
export interface CardFile extends TreeEntry {
  readonly number: string;
  /** The path from the repository's root. */
  readonly path: string;
  /** The file's name without `.md`. */
  readonly stem: string;
  readonly stage: Stage;
}

export interface Card extends CardFile, CardContent {
  /** The numbers that a phase lists, in order and without repeats. */
  readonly members: readonly string[];
  /** The reasons why the card's list, or its own number, does not resolve. Each is a clause that ends in the remedy. */
  readonly drift: readonly string[];
}

export interface UnreadableCard {
  readonly path: string;
  readonly number?: string;
  readonly why: string;
}

/** A card as its own file has it, before its list is resolved against the other cards. */
export type ParsedCard = CardFile & CardContent;

export class Board {
  /** The readable cards, sorted by number. */
  readonly cards: readonly Card[];
  readonly #byNumber: ReadonlyMap<string, readonly Card[]>;

  constructor(
    readonly dir: string,
    parsed: readonly ParsedCard[],
    readonly problems: readonly UnreadableCard[],
  ) {
    const cards = parsed
      .map((card) => ({ ...card, members: membersOf(card), drift: [] as string[] }))
      .sort((a, b) => compareNumbers(a.number, b.number));
    this.cards = cards;
    this.#byNumber = groupBy(cards, ({ number }) => number);
    const memberships = cards
      .filter(({ stage }) => stage !== "archive")
      .flatMap((phase) => phase.members.map((member) => ({ member, phase })));
    const phasesOf = groupBy(memberships, ({ member }) => member);
    for (const card of cards) {
      card.drift.push(...this.#duplicateDrift(card.number), ...listDrift(card));
      for (const member of card.members) {
        const others = (phasesOf.get(member) ?? []).filter(
          ({ phase }) => phase !== card && card.stage !== "archive",
        );
        card.drift.push(
          ...this.#memberDrift(card, member),
          ...others.map(
            ({ phase }) => `card ${member} is in phase ${phase.number} too; take it off one list`,
          ),
        );
      }
    }
  }

  card(number: string): Card | undefined {
    return this.withNumber(number)[0];
  }

  /** Returns every card with this number. More than one is drift. */
  withNumber(number: string): readonly Card[] {
    return this.#byNumber.get(number) ?? [];
  }

  #duplicateDrift(number: string): string[] {
    const paths = [...this.withNumber(number), ...this.problems.filter((file) => file.number === number)].map(
      ({ path }) => path,
    );
    return paths.length > 1 ? [`${paths.join(" and ")} have one number; renumber one`] : [];
  }

  #memberDrift(phase: Card, number: string): string[] {
    const member = this.card(number);
    if (!member) {
      const problem = this.problems.find((file) => file.number === number);
      return [
        problem
          ? `card ${number} cannot be read: ${problem.why}`
          : `there is no card ${number}; add it, or take it off the list`,
      ];
    }
    if (member.phase) return [`card ${number} is a phase itself; list its cards instead`];
    const later = member.dependsOn.filter(
      (other) => other === phase.number || phase.members.indexOf(other) >= phase.members.indexOf(number),
    );
    return [
      ...this.#duplicateDrift(number),
      ...later.map(
        (other) =>
          `card ${number} depends on ${other}, which cannot come before it; reorder the list, or drop that dependency`,
      ),
    ];
  }
}

function listedNumbers({ phase }: CardContent): string[] {
  return phase?.items.filter((item) => typeof item === "string") ?? [];
}

function membersOf(card: CardContent): string[] {
  return [...new Set(listedNumbers(card))];
}

/** Returns the drift that shows in a phase's own card, without looking at the others. */
function listDrift(card: CardContent): string[] {
  const { items = [], parallel } = card.phase ?? {};
  const repeats = [...groupBy(listedNumbers(card), String)].filter(([, all]) => all.length > 1);
  return [
    ...items.flatMap((item) =>
      typeof item === "string" ? [] : `the item "${item.line}" has no number; start it with its card's`,
    ),
    ...repeats.map(([number]) => `card ${number} is listed twice; remove one`),
    ...(parallel && !/^0*[1-9]\d*$/.test(parallel)
      ? [`Parallel is "${parallel}"; make it a whole number from 1`]
      : []),
  ];
}

/** A board's cards, with each phase's list resolved against them. */

import type { TreeEntry } from "../git/tree.ts";
import { groupBy } from "../util/collections.ts";
import { firstFew } from "../util/wording.ts";
import type { CardContent } from "./card.ts";
import { LIST_REMEDY, type LineFault } from "./faults.ts";
import { compareNumbers, type Stage } from "./names.ts";

const FAULTS_NAMED_MAX = 10;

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
  /** The reasons why the card, or the phase that it is, cannot be run. Each is a clause that ends in the remedy. */
  readonly drift: readonly string[];
}

export interface UnreadableCard {
  readonly path: string;
  readonly number?: string;
  readonly why: string;
}

/** A file that cannot be read as a card, or one line of a card that stops it. */
export interface BoardProblem {
  readonly path: string;
  readonly line?: number;
  readonly why: string;
}

/** A card as its own file has it, before its list is resolved against the other cards. */
export type ParsedCard = CardFile & CardContent;

export class Board {
  /** The readable cards, sorted by number. */
  readonly cards: readonly Card[];
  readonly problems: readonly BoardProblem[];
  readonly #byNumber: ReadonlyMap<string, readonly Card[]>;
  readonly #unreadableByNumber: ReadonlyMap<string | undefined, readonly UnreadableCard[]>;

  constructor(
    readonly dir: string,
    parsed: readonly ParsedCard[],
    readonly unreadable: readonly UnreadableCard[],
  ) {
    const cards = parsed
      .map((card) => ({ ...card, members: [...new Set(card.phase?.items)], drift: [] as string[] }))
      .sort((a, b) => compareNumbers(a.number, b.number));
    this.cards = cards;
    this.#byNumber = groupBy(cards, ({ number }) => number);
    this.#unreadableByNumber = groupBy(unreadable, ({ number }) => number);
    const memberships = cards
      .filter(({ stage }) => stage !== "archive")
      .flatMap((phase) => phase.members.map((member) => ({ member, phase })));
    const phasesOf = groupBy(memberships, ({ member }) => member);
    for (const card of cards) {
      const othersWith = (member: string): Card[] =>
        (phasesOf.get(member) ?? []).flatMap(({ phase }) =>
          phase !== card && card.stage !== "archive" ? phase : [],
        );
      card.drift = [
        ...this.#duplicateDrift(card.number),
        ...located(card, [...this.#faultsOf(card), ...this.#listFaults(card, othersWith)]),
        ...card.members.flatMap((member) => this.#memberDrift(card, member)),
      ];
    }
    this.problems = [
      ...unreadable,
      ...cards.flatMap((card) =>
        [...this.#faultsOf(card), ...emptyListFaults(card)].map(({ line, why }) => ({
          path: card.path,
          line,
          why: `line ${line}: ${why}`,
        })),
      ),
    ];
  }

  card(number: string): Card | undefined {
    return this.withNumber(number)[0];
  }

  /** Returns a card as it runs in `phase`, whose own `Plan`, `Repairs` and `Depends on` hold for each member too. */
  memberOf(phase: Card, number: string): Card | undefined {
    const card = this.card(number);
    return (
      card && {
        ...card,
        needsPlan: card.needsPlan || phase.needsPlan,
        repairs: card.repairs ?? phase.repairs,
        dependsOn: [...new Set([...card.dependsOn, ...phase.dependsOn])],
      }
    );
  }

  /** Returns every card with this number. More than one is drift. */
  withNumber(number: string): readonly Card[] {
    return this.#byNumber.get(number) ?? [];
  }

  #duplicateDrift(number: string): string[] {
    const paths = [...this.withNumber(number), ...(this.#unreadableByNumber.get(number) ?? [])].map(
      ({ path }) => path,
    );
    return paths.length > 1 ? [`${paths.join(" and ")} have one number; renumber one`] : [];
  }

  /** Returns the lines that stop a card. A card whose work is over has nothing left to stop. */
  #faultsOf(card: Card): LineFault[] {
    if (isOver(card)) return [];
    const faults = [...card.faults];
    const dependencies = card.dependsOn.map((number, index) => ({
      number,
      line: card.lines.dependsOn[index],
    }));
    const members = new Set(card.members);
    for (const [line, all] of groupBy(dependencies, ({ line }) => line)) {
      const missing: string[] = [];
      for (const { number } of all) {
        const [unreadable] = this.#unreadableByNumber.get(number) ?? [];
        const fault = (why: string): unknown => faults.push({ line, why: `it depends on ${why}` });
        if (number === card.number) fault("itself; drop that dependency");
        else if (members.has(number))
          fault(`${number}, which is on its own list; put that on the card that has to wait`);
        else if (this.card(number)) continue;
        else if (unreadable) fault(`${unreadable.path}, which cannot be read: ${unreadable.why}`);
        else missing.push(number);
      }
      if (missing.length > 0)
        faults.push({
          line,
          why: `it depends on a card that does not exist: ${firstFew(missing, FAULTS_NAMED_MAX)}; correct the number, or drop that dependency`,
        });
    }
    return faults.sort((a, b) => a.line - b.line).slice(0, FAULTS_NAMED_MAX);
  }

  /** Returns the items of a phase's list that do not resolve. `othersWith` gives the other phases that list a card. */
  #listFaults({ phase, lines }: Card, othersWith: (member: string) => Card[]): LineFault[] {
    const items = (phase?.items ?? []).map((number, index) => ({ number, line: lines.items?.[index] ?? 1 }));
    return [...groupBy(items, ({ number }) => number)].flatMap(([number, [{ line }, repeat]]) => [
      ...(repeat ? [{ line: repeat.line, why: `card ${number} is listed twice; remove one` }] : []),
      ...[
        ...this.#whyNoMember(number),
        ...othersWith(number).map(
          (other) => `card ${number} is in phase ${other.number} too; take it off one list`,
        ),
      ].map((why) => ({ line, why })),
    ]);
  }

  #whyNoMember(number: string): string[] {
    const card = this.card(number);
    if (card) return card.phase ? [`card ${number} is a phase itself; list its cards instead`] : [];
    const [unreadable] = this.#unreadableByNumber.get(number) ?? [];
    return [
      unreadable
        ? `card ${number} cannot be read: ${unreadable.why}`
        : `there is no card ${number}; add it, or take it off the list`,
    ];
  }

  /** Returns what is wrong on a member's own card. */
  #memberDrift(phase: Card, number: string): string[] {
    const member = this.card(number);
    if (!member || member.phase) return [];
    const later = member.dependsOn.flatMap((other, index) =>
      other === phase.number || phase.members.indexOf(other) > phase.members.indexOf(number)
        ? {
            line: member.lines.dependsOn[index],
            why: `card ${number} depends on ${other}, which cannot come before it; reorder the list, or drop that dependency`,
          }
        : [],
    );
    return [...this.#duplicateDrift(number), ...located(member, [...this.#faultsOf(member), ...later])];
  }
}

function isOver({ stage }: Card): boolean {
  return stage === "done" || stage === "archive";
}

/** An empty list is no drift, since running such a phase has a refusal of its own. */
function emptyListFaults(card: Card): LineFault[] {
  const { phase, faults, lines } = card;
  return phase?.items.length === 0 && faults.length === 0 && !isOver(card)
    ? [{ line: lines.list ?? 1, why: `the phase has no cards; ${LIST_REMEDY}` }]
    : [];
}

function located({ path }: Card, faults: readonly LineFault[]): string[] {
  return faults.map(({ line, why }) => `${path}, line ${line}: ${why}`);
}

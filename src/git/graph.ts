/**
 * The commit graph. A commit is added after its parents, so its position orders history without trusting dates,
 * and every query is one backward scan over an array.
 */
import { NO_OID, type Oid } from "./object.ts";
import type { Objects } from "./objects.ts";
import { OidTable } from "./oid-table.ts";

/** Parents are stored as their position plus one, so that 0 means no parent. */
const Field = { firstParent: 0, secondParent: 1, time: 2, note: 3 } as const;
const FIELDS = 4;
const TIME_MAX = 0xffffffff;
/**
 * A record holds two parents. A commit with more has extra records that only join parents, and this note marks
 * them.
 */
const JOINT_NOTE = 0xffffffff;

const Mark = { ours: 1, theirs: 2, both: 3, behindCommon: 4 } as const;

/** How two lines of history stand to each other. */
export interface Divergence {
  /** The merge bases, newest first, as `git merge-base --all` lists them. */
  readonly mergeBases: Oid[];
  /** `ours` and `theirs` count the commits that each side has and the other lacks. */
  readonly ours: number;
  readonly theirs: number;
}

export class CommitGraph {
  readonly table = new OidTable(FIELDS);
  #firstNoted = Infinity;
  /** Every scan reuses these marks, and leaves them all zero. */
  #marks = new Uint8Array(0);

  has(commit: Oid): boolean {
    return this.table.indexOf(commit) >= 0;
  }

  /** Adds a commit and its ancestors. It yields after each one, so that a long history can be read in slices. */
  *extend(objects: Objects, tip: Oid): Generator<void> {
    // A history can be 100,000 commits deep, so the stack holds only ids, and each commit is read twice.
    const stack = [tip];
    for (let oid = stack.at(-1); oid; oid = stack.at(-1)) {
      if (this.has(oid)) {
        stack.pop();
        continue;
      }
      const { parents, time } = objects.commit(oid);
      const unknown = parents.filter((parent) => !this.has(parent));
      if (unknown.length > 0) stack.push(...unknown.reverse());
      else
        this.#add(
          oid,
          time,
          parents.map((parent) => this.table.indexOf(parent)),
        );
      yield;
    }
  }

  time(commit: Oid): number {
    return this.table.get(this.#position(commit), Field.time);
  }

  /** Returns the number that a caller has stored with a commit, or 0. A note must depend on the commit alone. */
  note(position: number): number {
    return this.table.get(position, Field.note);
  }

  setNote(position: number, note: number): void {
    this.table.set(position, Field.note, Math.min(note, JOINT_NOTE - 1));
    this.#firstNoted = Math.min(this.#firstNoted, position);
  }

  /** Returns the lowest position whose note was set since the last call. */
  takeFirstNoted(): number {
    const first = this.#firstNoted;
    this.#firstNoted = Infinity;
    return first;
  }

  /** Returns the parent's position if the commit has exactly one parent, and otherwise -1. */
  soleParent(position: number): number {
    return this.table.get(position, Field.secondParent) === 0
      ? this.table.get(position, Field.firstParent) - 1
      : -1;
  }

  parents(position: number): number[] {
    return [Field.firstParent, Field.secondParent]
      .map((field) => this.table.get(position, field) - 1)
      .filter((parent) => parent >= 0)
      .flatMap((parent) => (this.note(parent) === JOINT_NOTE ? this.parents(parent) : parent));
  }

  /** Whether `commit` is `tip` or one of its ancestors. */
  contains(tip: Oid, commit: Oid): boolean {
    return this.has(commit) && this.diverge([tip], [commit]).theirs === 0;
  }

  mergeBases(ours: readonly Oid[], theirs: readonly Oid[]): Oid[] {
    return this.diverge(ours, theirs).mergeBases;
  }

  /** Compares two sets of tips. It calls `visit` for each commit that only one side has, children before parents. */
  diverge(
    ours: readonly Oid[],
    theirs: readonly Oid[],
    visit?: (position: number, side: "ours" | "theirs") => void,
  ): Divergence {
    const { table } = this;
    const tips = [ours, theirs].map((commits) => commits.map((commit) => this.#position(commit)));
    if (this.#marks.length < table.size) this.#marks = new Uint8Array(table.size + 1024);
    const marks = this.#marks;
    // The scan ends when every commit that is marked and not yet reached lies behind a common one.
    let open = 0;
    const mark = (position: number, marking: number): void => {
      if (position < 0) return;
      const before = marks[position];
      marks[position] |= marking;
      if (before > 0 && before < Mark.behindCommon) open--;
      if (marks[position] < Mark.behindCommon) open++;
    };
    for (const position of tips[0]) mark(position, Mark.ours);
    for (const position of tips[1]) mark(position, Mark.theirs);

    const bases: number[] = [];
    const counts = { ours: 0, theirs: 0 };
    const newest = tips.flat().reduce((a, b) => Math.max(a, b), 0);
    for (let position = newest; open > 0; position--) {
      let marking = marks[position];
      if (marking === 0) continue;
      if (marking < Mark.behindCommon) open--;
      if (marking === Mark.both) {
        bases.push(position);
        marking |= Mark.behindCommon;
      } else if (marking < Mark.both && this.note(position) !== JOINT_NOTE) {
        const side = marking === Mark.ours ? "ours" : "theirs";
        counts[side]++;
        visit?.(position, side);
      }
      mark(table.get(position, Field.firstParent) - 1, marking);
      mark(table.get(position, Field.secondParent) - 1, marking);
    }
    marks.fill(0, 0, newest + 1);
    const ordered = bases.length > 1 ? this.#inGitOrder(bases, tips[0], tips[1]) : bases;
    return { mergeBases: ordered.map((position) => table.oid(position)), ...counts };
  }

  /**
   * Sorts merge bases newest first. Git leaves bases of the same date in the order in which its walk by date
   * finds them.
   */
  #inGitOrder(bases: readonly number[], ours: readonly number[], theirs: readonly number[]): number[] {
    const time = (position: number): number => this.table.get(position, Field.time);
    const newestFirst = (a: number, b: number): number => time(b) - time(a);
    if (new Set(bases.map(time)).size === bases.length) return bases.toSorted(newestFirst);

    const marks = new Map<number, number>();
    const queue: number[] = [];
    const reach = (position: number, marking: number): void => {
      const before = marks.get(position) ?? 0;
      if ((before | marking) === before) return;
      marks.set(position, before | marking);
      queue.splice(queue.findLastIndex((queued) => time(queued) >= time(position)) + 1, 0, position);
    };
    // A side with several tips stands for a merge of them. That merge has no date, so git reaches it last.
    const starts = [
      { tips: ours, marking: Mark.ours },
      { tips: theirs, marking: Mark.theirs },
    ].sort((a, b) => Math.sign(a.tips.length - 1) - Math.sign(b.tips.length - 1));
    const found = new Set<number>();
    for (const { tips, marking } of starts) for (const position of tips) reach(position, marking);
    for (let next = queue.shift(); next !== undefined && found.size < bases.length; next = queue.shift()) {
      const marking = marks.get(next) ?? 0;
      if (marking === Mark.both && bases.includes(next)) found.add(next);
      for (const parent of this.parents(next)) reach(parent, marking);
    }
    return [...found].sort(newestFirst);
  }

  #position(commit: Oid): number {
    const position = this.table.indexOf(commit);
    if (position < 0) throw new Error(`The commit ${commit} is not in the graph`);
    return position;
  }

  #add(oid: Oid, time: number, parents: readonly number[]): number {
    let second = parents.at(-1) ?? -1;
    for (let index = parents.length - 2; index > 0; index--) {
      second = this.#add(NO_OID, 0, [parents[index], second]);
      this.table.set(second, Field.note, JOINT_NOTE);
    }
    const position = this.table.add(oid);
    this.table.set(position, Field.firstParent, (parents[0] ?? -1) + 1);
    this.table.set(position, Field.secondParent, parents.length > 1 ? second + 1 : 0);
    this.table.set(position, Field.time, Math.min(time, TIME_MAX));
    return position;
  }
}

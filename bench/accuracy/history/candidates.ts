/**
 * Finds pairs of commits that touch related names, by their text alone. The later commit's parent is the left
 * side. The base is that without the earlier commit's hunks, and the right side is the later commit made on
 * that base, without its edits to those hunks.
 */
import { posix } from "node:path";
import { getOrInsert, groupBy } from "../../../src/util/collections.ts";
import { blockAt, enclosing, openersOf, type Span } from "./outline.ts";
import type { Commit, Edit, FileChange, Hunk, Line, Snapshot } from "./timeline.ts";
import { Vocabulary } from "./vocabulary.ts";
import { declaredIn, depthOf, essenceOf, wordsOf } from "./words.ts";

const FILES_MAX = 150;
/** How far apart two commits may be when the later one edits no line of the earlier. */
const NEIGHBOURS = 30;
/** A commit that started a project added hundreds of functions, where a branch adds a few. */
const BLOCKS_MAX = 5;
const TEST = /^\s*(?:(?:it|test|describe)\(|(?:def|func) [tT]est|(?:public )?void test)/;

/**
 * How the later commit bears on the earlier one. `declaration`: it edits the earlier one's lines, and elsewhere
 * what looks like the declaration of a name in them. `edit`: it edits those lines, and elsewhere any line with
 * such a name. `neighbour`: it edits none of them, but changes a declaration of a name that they hold.
 */
export type Relation = "declaration" | "edit" | "neighbour";

/**
 * What is taken back of the earlier commit. `whole`: all of it. `blocks`: the functions and tests that it added,
 * that the later commit edits, and that nothing else names. `hunks`: its hunks that the later commit edits.
 */
export type Extent = "whole" | "blocks" | "hunks";

/** Takes some lines of the earlier commit back. */
export interface Undo extends Edit {
  readonly path: string;
  readonly taken: readonly Line[];
  /** The later commit's hunks within it, which the right side leaves out. */
  readonly adaptations: readonly Hunk[];
}

export interface Candidate {
  readonly earlier: Commit;
  readonly later: Commit;
  readonly relation: Relation;
  readonly extent: Extent;
  /** The shared names, rarest first. */
  readonly names: readonly string[];
  readonly files: Snapshot;
  readonly undos: readonly Undo[];
}

export function findCandidates(history: Iterable<[Commit, Snapshot]>): Candidate[] {
  const vocabulary = new Vocabulary();
  const [commits, found]: [Commit[], Candidate[]] = [[], []];
  for (const [later, files] of history) {
    vocabulary.apply(later);
    if (later.changes.length <= FILES_MAX) {
      const step = new Step(later, files, vocabulary);
      const edited = later.changes.flatMap(({ before, hunks }) =>
        hunks.flatMap(({ at, removed }) => before[removed.length > 0 ? at : at - 1]?.hunk.commit ?? []),
      );
      for (const earlier of new Set([...edited, ...commits.slice(-NEIGHBOURS)]))
        if (earlier.changes.length <= FILES_MAX) found.push(...step.candidatesWith(earlier));
      found.push(...step.candidatesOfBlocks());
    }
    commits.push(later);
  }
  return found;
}

/** One commit, taken as the later of a pair. */
class Step {
  readonly #changes: ReadonlyMap<string | undefined, FileChange>;
  /** The hunks that change each word, and those that seem to change its declaration. */
  readonly #changing = new Map<string, Hunk[]>();
  readonly #declaring = new Map<string, Hunk[]>();
  readonly #movedNames: ReadonlySet<string>;

  constructor(
    private readonly later: Commit,
    private readonly files: Snapshot,
    private readonly vocabulary: Vocabulary,
  ) {
    this.#changes = new Map(later.changes.map((change) => [change.from, change]));
    const moved = later.changes.flatMap(({ from, to }) =>
      from && from !== to ? [[from, to ?? posix.dirname(from)]] : [],
    );
    this.#movedNames = new Set(
      moved.flatMap(([from, to]) => from.split(/[/.]/).filter((part) => !to.split(/[/.]/).includes(part))),
    );
    for (const { before, hunks } of later.changes) {
      for (const hunk of hunks.filter(changesCode)) {
        const lines = [...hunk.removed, ...hunk.added];
        const context = enclosing(before, hunk);
        for (const word of new Set([...wordsOf(lines), ...declaredIn(context)]))
          getOrInsert(this.#changing, word, () => []).push(hunk);
        // A line that is added to a list of parameters, fields or methods changes what the list belongs to.
        const owners = context.filter(({ text }) => /\b(struct|enum|trait|interface|type)\b|\($/m.test(text));
        for (const word of new Set([
          ...declaredIn(hunk.removed, owners.length > 0),
          ...declaredIn(owners),
          ...importsDropped(hunk),
        ]))
          getOrInsert(this.#declaring, word, () => []).push(hunk);
      }
    }
  }

  candidatesWith(earlier: Commit): Candidate[] {
    const own = earlier.changes.flatMap(({ to, hunks }) => hunks.map((hunk) => this.#undo(to, hunk)));
    const undos = own.filter((undo) => undo !== undefined);
    const isWhole =
      undos.length === own.length &&
      earlier.changes.every(({ from, to }) => !from || from === to) &&
      !this.#isNeeded(earlier, undos);
    const edited = undos.filter(
      (undo) =>
        undo.adaptations.some(changesCode) &&
        depthOf(undo.taken) === depthOf(undo.lines) &&
        !this.#isNeeded(earlier, [undo]) &&
        !keepsOldUse(undo),
    );
    return [
      ...(isWhole && !undos.some(keepsOldUse) ? this.#candidate(earlier, undos, "whole") : []),
      ...(edited.length > 0 && !(isWhole && edited.length === own.length)
        ? this.#candidate(earlier, edited, "hunks")
        : []),
    ];
  }

  candidatesOfBlocks(): Candidate[] {
    const blocks = this.later.changes.flatMap(({ from = "", before, hunks }) => {
      const rows = hunks
        .filter(changesCode)
        .flatMap((hunk) => openersOf(before, hunk).find((row) => this.#standsAlone(before[row])) ?? []);
      let done = 0;
      return [...new Set(rows)]
        .sort((a, b) => a - b)
        .flatMap((row) => {
          const span = blockAt(before, row);
          const undo = span.at < done ? undefined : this.#replace(from, span, []);
          if (!undo || depthOf(undo.taken) !== 0 || !this.#relate([undo])) return [];
          done = span.at + span.count;
          return [{ undo, earlier: before[row].hunk.commit }];
        });
    });
    return [...groupBy(blocks, ({ earlier }) => earlier)].flatMap(([earlier, own]) =>
      this.#candidate(
        earlier,
        own.slice(0, BLOCKS_MAX).map(({ undo }) => undo),
        "blocks",
      ),
    );
  }

  #standsAlone(opener: Line): boolean {
    const [name] = declaredIn([opener]);
    return TEST.test(opener.text) || (name !== undefined && this.vocabulary.count(name) === 1);
  }

  #candidate(earlier: Commit, undos: readonly Undo[], extent: Extent): Candidate[] {
    const related = this.#relate(undos);
    return related ? [{ earlier, later: this.later, files: this.files, undos, extent, ...related }] : [];
  }

  #relate(undos: readonly Undo[]): Pick<Candidate, "relation" | "names"> | undefined {
    const dropped = new Set(undos.flatMap(({ adaptations }) => adaptations));
    const edits = undos.flatMap(({ path, adaptations }) =>
      adaptations.filter(changesCode).flatMap((hunk) => {
        const before = this.files.get(path) ?? [];
        // An edit that only adds lines is told by the lines around it.
        return hunk.removed.length > 0 ? hunk.removed : [...hunk.added, ...enclosing(before, hunk)];
      }),
    );
    const words = [...new Set(wordsOf(edits.length > 0 ? edits : undos.flatMap(({ taken }) => taken)))]
      .filter((word) => this.vocabulary.isRare(word))
      .sort((a, b) => this.vocabulary.count(a) - this.vocabulary.count(b));
    const sharedWith = (hunks: ReadonlyMap<string, Hunk[]>) =>
      words.filter((word) => hunks.get(word)?.some((hunk) => !dropped.has(hunk)));
    const declared = [...sharedWith(this.#declaring), ...words.filter((word) => this.#movedNames.has(word))];
    if (declared.length > 0)
      return { relation: edits.length > 0 ? "declaration" : "neighbour", names: declared.slice(0, 5) };
    const changed = edits.length > 0 ? sharedWith(this.#changing) : [];
    return changed.length > 0 ? { relation: "edit", names: changed.slice(0, 5) } : undefined;
  }

  /** Returns `undefined` when the hunk has been edited since. */
  #undo(path: string | undefined, hunk: Hunk): Undo | undefined {
    const lines = this.files.get(path ?? "");
    if (!path || !lines) return undefined;
    const count = hunk.added.length;
    const anchor = count > 0 ? hunk.added[0] : hunk.above;
    const found = anchor ? lines.indexOf(anchor) : -1;
    const at = count > 0 ? found : found + 1;
    if ((anchor && found < 0) || hunk.added.some((line, offset) => lines[at + offset] !== line))
      return undefined;
    return this.#replace(path, { at, count }, hunk.removed);
  }

  /** Returns `undefined` when a hunk of the later commit touches the span's edge, which git calls a conflict. */
  #replace(path: string, { at, count }: Span, lines: readonly Line[]): Undo | undefined {
    const taken = this.files.get(path)?.slice(at, at + count) ?? [];
    const change = this.#changes.get(path);
    const adaptations = (change?.hunks ?? []).filter(
      (other) => other.at <= at + count && other.at + other.removed.length >= at,
    );
    const isInside = ({ at: start, removed: { length } }: Hunk): boolean =>
      length > 0 ? start >= at && start + length <= at + count : start > at && start < at + count;
    return adaptations.every(isInside) ? { path, taken, at, count, lines, adaptations } : undefined;
  }

  /** Returns whether the hunks bring in a declaration that the right side would still use. */
  #isNeeded(earlier: Commit, undos: readonly Undo[]): boolean {
    const fresh = declaredIn(undos.flatMap(({ taken }) => taken)).filter(
      (name) => this.vocabulary.origins.get(name) === earlier,
    );
    if (fresh.length === 0) return false;
    const adaptations = undos.flatMap(({ adaptations }) => adaptations);
    const replaced = new Set(adaptations.flatMap(({ removed }) => removed));
    const gone = [
      ...undos.flatMap(({ taken }) => taken),
      ...adaptations.flatMap(({ added }) => added),
    ].filter((line) => !replaced.has(line));
    const uses = groupBy(wordsOf(gone), (word) => word);
    return fresh.some((name) => this.vocabulary.count(name) > (uses.get(name)?.length ?? 0));
  }
}

function changesCode({ removed, added }: Hunk): boolean {
  return essenceOf(removed) !== essenceOf(added);
}

/** Returns whether the lines that come back hold a word that the later commit replaces, and so need its edit too. */
function keepsOldUse({ lines, adaptations }: Undo): boolean {
  const restored = new Set(wordsOf(lines));
  return adaptations.filter(changesCode).some(({ removed, added }) => {
    const [old, kept] = [wordsOf(removed), new Set(wordsOf(added))];
    const replaced = old.filter((word) => !kept.has(word));
    return replaced.length > 0
      ? replaced.some((word) => restored.has(word))
      : old.length > 0 && old.every((word) => restored.has(word));
  });
}

function importsDropped({ removed, added }: Hunk): string[] {
  const kept = new Set(wordsOf(added));
  const imports = removed.filter(({ text }) =>
    /^\s*(?:(?:pub )?use|import|from|export \{) |^\t"[\w./]+"$/m.test(text),
  );
  return wordsOf(imports).filter((word) => !kept.has(word));
}

/**
 * Finds pairs of commits that touch related names, by their text alone. The later commit's parent is the left
 * side. The base is that without the earlier commit's hunks, and the right side is the later commit made on
 * that base, without its edits to those hunks.
 */
import { posix } from "node:path";
import { getOrInsert, groupBy } from "../../../src/util/collections.ts";
import type { Commit, Edit, FileChange, Hunk, Line, Snapshot } from "./timeline.ts";
import { declaredIn, depthOf, essenceOf, wordsOf } from "./words.ts";

const FILES_MAX = 150;
/** How far apart two commits may be when the later one edits no line of the earlier. */
const NEIGHBOURS = 30;
/** A word that makes up more of the project's words than this relates no two changes. */
const COMMON_SHARE = 0.004;

/**
 * How the later commit bears on the earlier one. `declaration`: it edits the earlier one's lines, and elsewhere
 * what looks like the declaration of a name in them. `edit`: it edits those lines, and elsewhere any line with
 * such a name. `neighbour`: it edits none of them, but changes a declaration of a name that they hold.
 */
export type Relation = "declaration" | "edit" | "neighbour";

/** Takes one hunk of the earlier commit back. */
export interface Undo extends Edit {
  readonly path: string;
  readonly hunk: Hunk;
  /** The later commit's hunks within it, which the right side leaves out. */
  readonly adaptations: readonly Hunk[];
}

export interface Candidate {
  readonly earlier: Commit;
  readonly later: Commit;
  readonly relation: Relation;
  /** Whether all of the earlier commit is taken back, rather than the hunks that the later one edits. */
  readonly whole: boolean;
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
    }
    commits.push(later);
  }
  return found;
}

/** How often each word stands in the project, and which commit brought it in. */
class Vocabulary {
  readonly counts = new Map<string, number>();
  readonly origins = new Map<string, Commit>();
  #total = 0;

  apply(commit: Commit): void {
    const hunks = commit.changes.flatMap(({ hunks }) => hunks);
    for (const word of wordsOf(hunks.flatMap(({ added }) => added))) {
      if (this.count(word) <= 0) this.origins.set(word, commit);
      this.#add(word, 1);
    }
    for (const word of wordsOf(hunks.flatMap(({ removed }) => removed))) this.#add(word, -1);
  }

  count(word: string): number {
    return this.counts.get(word) ?? 0;
  }

  isRare(word: string): boolean {
    return this.count(word) <= Math.max(30, COMMON_SHARE * this.#total);
  }

  #add(word: string, count: number): void {
    this.counts.set(word, this.count(word) + count);
    this.#total += count;
  }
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
    const { later, files } = this;
    const own = earlier.changes.flatMap(({ to, hunks }) => hunks.map((hunk) => this.#undo(to, hunk)));
    const undos = own.filter((undo) => undo !== undefined);
    const isWhole =
      undos.length === own.length &&
      earlier.changes.every(({ from, to }) => !from || from === to) &&
      !this.#isNeeded(earlier, undos);
    const edited = undos.filter(
      (undo) =>
        undo.adaptations.some(changesCode) &&
        depthOf(undo.hunk.added) === depthOf(undo.lines) &&
        !this.#isNeeded(earlier, [undo]) &&
        !keepsOldUse(undo),
    );
    const choices = [
      ...(isWhole && !undos.some(keepsOldUse) ? [undos] : []),
      ...(edited.length > 0 && !(isWhole && edited.length === own.length) ? [edited] : []),
    ];
    return choices.flatMap((chosen) => {
      const related = this.#relate(chosen);
      return related ? [{ earlier, later, files, undos: chosen, whole: chosen === undos, ...related }] : [];
    });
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
    const words = [...new Set(wordsOf(edits.length > 0 ? edits : undos.flatMap(({ hunk }) => hunk.added)))]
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

  /** Returns `undefined` when the hunk has been edited since, or when git would call it a conflict. */
  #undo(path: string | undefined, hunk: Hunk): Undo | undefined {
    const lines = this.files.get(path ?? "");
    if (!path || !lines) return undefined;
    const count = hunk.added.length;
    const anchor = count > 0 ? hunk.added[0] : hunk.above;
    const found = anchor ? lines.indexOf(anchor) : -1;
    const at = count > 0 ? found : found + 1;
    if ((anchor && found < 0) || hunk.added.some((line, offset) => lines[at + offset] !== line))
      return undefined;
    const change = this.#changes.get(path);
    const adaptations = (change?.hunks ?? []).filter(
      (other) => other.at <= at + count && other.at + other.removed.length >= at,
    );
    const isInside = ({ at: start, removed: { length } }: Hunk): boolean =>
      length > 0 ? start >= at && start + length <= at + count : start > at && start < at + count;
    return adaptations.every(isInside)
      ? { path, hunk, at, count, lines: hunk.removed, adaptations }
      : undefined;
  }

  /** Returns whether the hunks bring in a declaration that the right side would still use. */
  #isNeeded(earlier: Commit, undos: readonly Undo[]): boolean {
    const fresh = declaredIn(undos.flatMap(({ hunk }) => hunk.added)).filter(
      (name) => this.vocabulary.origins.get(name) === earlier,
    );
    if (fresh.length === 0) return false;
    const adaptations = undos.flatMap(({ adaptations }) => adaptations);
    const replaced = new Set(adaptations.flatMap(({ removed }) => removed));
    const gone = [...undos.map(({ hunk }) => hunk), ...adaptations]
      .flatMap(({ added }) => added)
      .filter((line) => !replaced.has(line));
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

/** Returns the nearest line above the hunk that is indented less, if there is one. */
function enclosing(before: readonly Line[], { at, removed, added }: Hunk): Line[] {
  const indentOf = ({ text }: Line): number => text.search(/\S/);
  const depth = [...removed, ...added].map(indentOf).find((indent) => indent >= 0) ?? 0;
  for (let row = at - 1; depth > 0 && row >= 0; row--) {
    const indent = before[row] ? indentOf(before[row]) : -1;
    if (indent >= 0 && indent < depth) return [before[row]];
  }
  return [];
}

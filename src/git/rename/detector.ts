/** Detects renames by pairing deleted files with added ones. Each method is one of git's passes, cheapest first. */

import { RENAME_COMPARISONS_MAX } from "../../limits.ts";
import { groupBy } from "../../util/collections.ts";
import { onFile, Undecidable } from "../errors.ts";
import type { Objects } from "../objects.ts";
import { basename } from "../path.ts";
import { isRegular, type TreeEntry } from "../tree.ts";
import { RENAME_SCORE, SCORE_MAX, scoreAll, scoreOf } from "./similarity.ts";

const SAME_NAME_SCORE = (SCORE_MAX * 3) / 4;
const IDENTICAL_TRIED_MAX = 100;
const CANDIDATES_KEPT = 4;

export interface PathEntry {
  readonly path: string;
  readonly entry: TreeEntry;
}

export interface Rename<File extends PathEntry = PathEntry> {
  readonly from: File;
  readonly to: File;
  readonly score: number;
}

interface Candidate<File extends PathEntry> extends Rename<File> {
  readonly sameName: boolean;
}

export class RenameDetector<File extends PathEntry> {
  readonly renames: Rename<File>[] = [];
  /** The files that are still unpaired, in their original order. */
  readonly deleted: Set<File>;
  readonly added: Set<File>;

  constructor(
    private readonly objects: Objects,
    deleted: readonly File[],
    added: readonly File[],
    private readonly onRename?: (rename: Rename<File>) => void,
  ) {
    this.deleted = new Set(deleted);
    this.added = new Set(added);
  }

  /** Pairs files with identical content, and prefers one that kept its base name. */
  pairIdentical(): void {
    const byContent = groupBy(this.deleted, ({ entry }) =>
      isRegular(entry) ? entry.oid : entry.oid + entry.mode,
    );
    for (const to of this.added) {
      const sources = byContent.get(isRegular(to.entry) ? to.entry.oid : to.entry.oid + to.entry.mode);
      if (!sources?.length) continue;
      const name = basename(to.path);
      const sameName = sources.slice(0, IDENTICAL_TRIED_MAX).findIndex(({ path }) => basename(path) === name);
      this.#pair({ from: sources.splice(Math.max(0, sameName), 1)[0], to, score: SCORE_MAX });
    }
  }

  /** Pairs similar files that kept their base name. Where several have that name, `guess` may say where one went. */
  pairSameName(matters: (file: File) => boolean, guess?: (path: string) => string | undefined): void {
    const sources = groupBy(this.deleted, ({ path }) => basename(path));
    const targets = groupBy(this.added, ({ path }) => basename(path));
    const tries = [...this.deleted].filter(matters).flatMap((from) => {
      const sameNamed = targets.get(basename(from.path)) ?? [];
      const unique = sameNamed.length === 1 && sources.get(basename(from.path))?.length === 1;
      const guessed = unique ? undefined : guess?.(from.path);
      const to = unique ? sameNamed[0] : sameNamed.find(({ path }) => path === guessed);
      return to && isRegular(from.entry) && isRegular(to.entry) ? [{ from, to }] : [];
    });
    this.objects.need(tries.flatMap(({ from, to }) => [from.entry.oid, to.entry.oid]));
    for (const { from, to } of tries) {
      if (!this.added.has(to)) continue;
      const score = onFile(to.path, () =>
        scoreOf(this.objects, from.entry.oid, to.entry.oid, SAME_NAME_SCORE),
      );
      if (score >= SAME_NAME_SCORE) this.#pair({ from, to, score });
    }
  }

  /**
   * Compares each remaining deleted file with each remaining added one, unless there are more than `limit`
   * squared pairs.
   */
  pairSimilar(limit: number): void {
    const comparisons = this.deleted.size * this.added.size;
    const regular = (files: Set<File>): File[] => [...files].filter(({ entry }) => isRegular(entry));
    const [sources, targets] = [regular(this.deleted), regular(this.added)];
    if (comparisons > limit * limit || sources.length === 0 || targets.length === 0) return;
    if (comparisons > RENAME_COMPARISONS_MAX) {
      const why = `finding its new name means comparing ${sources.length} deleted files with ${targets.length} added ones`;
      throw new Undecidable(sources[0].path, why);
    }
    this.objects.need([...sources, ...targets].map(({ entry }) => entry.oid));
    const scoreAt = scoreAll(this.objects, sources, targets);
    const rows = new Map(sources.map((from, row) => [from, row]));
    const named = [...this.deleted].map((from) => ({ from, name: basename(from.path), row: rows.get(from) }));
    const candidates = targets.flatMap((to, index) => {
      if (sources.every((_, row) => scoreAt(row, index) < RENAME_SCORE)) return [];
      const targetName = basename(to.path);
      const kept: Candidate<File>[] = [];
      for (const { from, name, row } of named)
        keepIfBetter(kept, {
          from,
          to,
          score: row === undefined ? 0 : scoreAt(row, index),
          sameName: name === targetName,
        });
      return kept.filter(({ score }) => score >= RENAME_SCORE);
    });
    for (const candidate of candidates.sort(betterFirst)) {
      if (this.deleted.has(candidate.from) && this.added.has(candidate.to)) this.#pair(candidate);
    }
  }

  #pair(rename: Rename<File>): void {
    this.deleted.delete(rename.from);
    this.added.delete(rename.to);
    this.renames.push(rename);
    this.onRename?.(rename);
  }
}

function betterFirst(a: Candidate<PathEntry>, b: Candidate<PathEntry>): number {
  return b.score - a.score || Number(b.sameName) - Number(a.sameName);
}

/**
 * Keeps the best few candidates. A better one takes the place of the first of the worst, and that place decides
 * ties later.
 */
function keepIfBetter<File extends PathEntry>(kept: Candidate<File>[], candidate: Candidate<File>): void {
  if (kept.length < CANDIDATES_KEPT) {
    kept.push(candidate);
    return;
  }
  let worst = 0;
  for (let index = 1; index < kept.length; index++)
    if (betterFirst(kept[index], kept[worst]) > 0) worst = index;
  if (betterFirst(candidate, kept[worst]) < 0) kept[worst] = candidate;
}

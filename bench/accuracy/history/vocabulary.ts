/** How often each word stands in a project, and which commit brought it in. */
import type { Commit } from "./timeline.ts";
import { wordsOf } from "./words.ts";

/** A word that makes up more of the project's words than this relates no two changes. */
const COMMON_SHARE = 0.004;
const RARE_COUNT = 30;

export class Vocabulary {
  readonly origins = new Map<string, Commit>();
  readonly #counts = new Map<string, number>();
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
    return this.#counts.get(word) ?? 0;
  }

  isRare(word: string): boolean {
    return this.count(word) <= Math.max(RARE_COUNT, COMMON_SHARE * this.#total);
  }

  #add(word: string, count: number): void {
    this.#counts.set(word, this.count(word) + count);
    this.#total += count;
  }
}

/**
 * The histogram diff, which git uses for merges: anchor on the longest common run that holds the rarest
 * line, then do the same before and after it.
 */
import { scratchIntegers } from "../scratch.ts";
import { markByMyers } from "./myers.ts";
import { type DiffSide, sliceSide } from "./side.ts";

/** A line that occurs more often than this is never used as an anchor. */
const OCCURRENCES_MAX = 64;
const NONE = -1;

/** Lines `a0` to `a1` of one side and `b0` to `b1` of the other, ends excluded. */
type Region = readonly [a0: number, a1: number, b0: number, b1: number];

/** Marks the lines that are not common to the two sides. */
export function markByHistogram(a: DiffSide, b: DiffSide): void {
  const histogram = new Histogram(a.ids, b.ids);
  const regions: Region[] = [[0, a.ids.length, 0, b.ids.length]];
  for (let region = regions.pop(); region; region = regions.pop()) {
    const [a0, a1, b0, b1] = region;
    const anchor = a0 < a1 && b0 < b1 ? histogram.anchor(region) : "nothing in common";
    if (anchor === "only frequent lines") {
      markByMyers(sliceSide(a, a0, a1), sliceSide(b, b0, b1));
    } else if (anchor === "nothing in common") {
      a.changed.fill(1, a0, a1);
      b.changed.fill(1, b0, b1);
    } else {
      regions.push([a0, anchor[0], b0, anchor[2]], [anchor[1], a1, anchor[3], b1]);
    }
  }
}

class Histogram {
  /** For each line id: how often the line occurs in the region of `a`, and where it first does. */
  readonly #count: Int32Array;
  readonly #first: Int32Array;
  /** For each position in `a`: the next occurrence of the same line. */
  readonly #next: Int32Array;

  constructor(
    private readonly a: Int32Array,
    private readonly b: Int32Array,
  ) {
    const distinct = 1 + Math.max(largest(a), largest(b));
    this.#count = scratchIntegers(distinct);
    this.#first = scratchIntegers(distinct);
    this.#next = scratchIntegers(a.length);
  }

  anchor(region: Region): Region | "nothing in common" | "only frequent lines" {
    const { a } = this;
    const [a0, a1] = region;
    for (let line = a1 - 1; line >= a0; line--) {
      this.#next[line] = this.#count[a[line]]++ > 0 ? this.#first[a[line]] : NONE;
      this.#first[a[line]] = line;
    }
    const anchor = this.#bestRun(region);
    for (let line = a0; line < a1; line++) this.#count[a[line]] = 0;
    return anchor;
  }

  #bestRun([a0, a1, b0, b1]: Region): Region | "nothing in common" | "only frequent lines" {
    const { a, b } = this;
    const count = this.#count;
    let best: Region | undefined;
    let bestLength = 1;
    let bestRarity = OCCURRENCES_MAX + 1;
    let shared = false;

    for (let y = b0, nextY = y + 1; y < b1; y = nextY++) {
      const occurrences = count[b[y]];
      if (occurrences > 0) shared = true;
      if (occurrences === 0 || occurrences > bestRarity) continue;
      for (let x = this.#first[b[y]]; x !== NONE; ) {
        let rarity = occurrences;
        let before = 0;
        while (x - before > a0 && y - before > b0 && a[x - before - 1] === b[y - before - 1]) {
          rarity = Math.min(rarity, count[a[x - ++before]]);
        }
        let after = 1;
        while (x + after < a1 && y + after < b1 && a[x + after] === b[y + after]) {
          rarity = Math.min(rarity, count[a[x + after++]]);
        }
        nextY = Math.max(nextY, y + after);
        if (before + after > bestLength || rarity < bestRarity) {
          best = [x - before, x + after, y - before, y + after];
          bestLength = before + after;
          bestRarity = rarity;
        }
        for (const end = x + after; x !== NONE && x < end; ) x = this.#next[x];
      }
    }
    if (!shared) return "nothing in common";
    return best && bestRarity <= OCCURRENCES_MAX ? best : "only frequent lines";
  }
}

function largest(ids: Int32Array): number {
  let most = 0;
  for (let index = 0; index < ids.length; index++) most = Math.max(most, ids[index]);
  return most;
}

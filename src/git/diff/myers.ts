/**
 * Myers' diff in linear space ("An O(ND) Difference Algorithm and Its Variations", 1986). Many diffs are
 * equally short, and a patch id depends on which one is chosen, so the ties and the cut-offs here are git's.
 */
import { scratchIntegers } from "../scratch.ts";
import type { DiffSide } from "./side.ts";

/** A run of equal lines longer than this is taken as a sign of the right path. */
const LONG_RUN = 20;
/** The edit cost from which a search settles for a good split instead of the best. */
const HEURISTIC_COST_MIN = 256;
const PROGRESS_PER_COST = 4;
const COMMON_COUNT_MAX = 1024;
const NEIGHBOURHOOD = 100;
const FAR = 0x7fffffff;

const Rarity = { absent: 0, matched: 1, common: 2 } as const;

/** A part of the edit graph: lines `a0` to `a1` of one file against `b0` to `b1` of the other. */
interface Box {
  a0: number;
  a1: number;
  b0: number;
  b1: number;
  /** Whether the shortest path is wanted whatever it costs. */
  exact: boolean;
}

/** Marks the lines that are not common to the two sides. */
export function markByMyers(a: DiffSide, b: DiffSide): void {
  const shorter = Math.min(a.ids.length, b.ids.length);
  let head = 0;
  while (head < shorter && a.ids[head] === b.ids[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a.ids[a.ids.length - 1 - tail] === b.ids[b.ids.length - 1 - tail]) tail++;

  const linesA = worthMatching(a, b, head, tail);
  const linesB = worthMatching(b, a, head, tail);
  const search = new Search(
    linesA.map((line) => a.ids[line]),
    linesB.map((line) => b.ids[line]),
  );
  for (const { a0, a1, b0, b1 } of search.edits()) {
    for (let index = a0; index < a1; index++) a.changed[linesA[index]] = 1;
    for (let index = b0; index < b1; index++) b.changed[linesB[index]] = 1;
  }
}

/**
 * Marks as changed the lines that cannot match, and frequent lines, such as blanks, that lie among them. Returns
 * the positions of the other lines.
 */
function worthMatching(side: DiffSide, other: DiffSide, head: number, tail: number): Int32Array {
  const middle = side.ids.subarray(head, side.ids.length - tail);
  const counts = new Map<number, number>();
  for (const id of middle) counts.set(id, 0);
  for (const id of other.ids) {
    const count = counts.get(id);
    if (count !== undefined) counts.set(id, count + 1);
  }
  const commonFrom = Math.min(roughRoot(side.ids.length), COMMON_COUNT_MAX);
  const rarities = middle.map((id) => {
    const count = counts.get(id) ?? 0;
    return count === 0 ? Rarity.absent : count < commonFrom ? Rarity.matched : Rarity.common;
  });
  const kept: number[] = [];
  rarities.forEach((rarity, index) => {
    if (rarity === Rarity.absent || (rarity === Rarity.common && amidAbsent(rarities, index))) {
      side.changed[head + index] = 1;
    } else kept.push(head + index);
  });
  return Int32Array.from(kept);
}

function amidAbsent(rarities: Int32Array, index: number): boolean {
  let absent = 0;
  let common = 2;
  for (let step = -1; step <= 1; step += 2) {
    const absentBefore = absent;
    for (let distance = 1; distance <= NEIGHBOURHOOD; distance++) {
      const rarity = rarities[index + step * distance];
      if (rarity === Rarity.absent) absent++;
      else if (rarity === Rarity.common) common++;
      else break;
    }
    if (absent === absentBefore) return false;
  }
  return absent > 3 * common;
}

/** Returns the first power of two above the square root. */
function roughRoot(count: number): number {
  return 2 ** Math.ceil((32 - Math.clz32(count)) / 2);
}

/** How far the paths from one corner have come on each diagonal `x - y`. */
class Front {
  low = 0;
  high = 0;
  start = 0;
  readonly #reach: Int32Array;

  constructor(
    diagonals: number,
    private readonly shift: number,
    private readonly unreached: number,
  ) {
    this.#reach = scratchIntegers(diagonals);
  }

  at(diagonal: number): number {
    return this.#reach[diagonal + this.shift];
  }

  set(diagonal: number, x: number): void {
    this.#reach[diagonal + this.shift] = x;
  }

  begin(x: number, y: number): void {
    this.low = this.high = this.start = x - y;
    this.set(this.start, x);
  }

  /**
   * Extends the range of diagonals by one more edit. At an edge of the box it steps back instead, which keeps
   * the parity.
   */
  widen({ a0, a1, b0, b1 }: Box): void {
    if (this.low > a0 - b1) this.set(--this.low - 1, this.unreached);
    else this.low++;
    if (this.high < a1 - b0) this.set(++this.high + 1, this.unreached);
    else this.high--;
  }

  covers(diagonal: number): boolean {
    return this.low <= diagonal && diagonal <= this.high;
  }
}

/** A point to cut a box at, and which of the two halves is known to be cheap to search exactly. */
interface Cut {
  readonly x: number;
  readonly y: number;
  readonly cheap: "both" | "first" | "second";
}

class Search {
  readonly #forward: Front;
  readonly #backward: Front;
  readonly #costMax: number;

  constructor(
    private readonly a: Int32Array,
    private readonly b: Int32Array,
  ) {
    const diagonals = a.length + b.length + 3;
    this.#forward = new Front(diagonals, b.length + 1, -1);
    this.#backward = new Front(diagonals, b.length + 1, FAR);
    this.#costMax = Math.max(roughRoot(diagonals), HEURISTIC_COST_MIN);
  }

  /** Yields the boxes that are pure insertions or deletions. */
  *edits(): Generator<Box> {
    const { a, b } = this;
    const boxes: Box[] = [{ a0: 0, a1: a.length, b0: 0, b1: b.length, exact: false }];
    for (let box = boxes.pop(); box; box = boxes.pop()) {
      for (; box.a0 < box.a1 && box.b0 < box.b1 && a[box.a0] === b[box.b0]; box.a0++) box.b0++;
      for (; box.a0 < box.a1 && box.b0 < box.b1 && a[box.a1 - 1] === b[box.b1 - 1]; box.a1--) box.b1--;
      if (box.a0 === box.a1 || box.b0 === box.b1) {
        yield box;
        continue;
      }
      const { x, y, cheap } = this.#cut(box);
      boxes.push(
        { ...box, a1: x, b1: y, exact: cheap !== "second" },
        { ...box, a0: x, b0: y, exact: cheap !== "first" },
      );
    }
  }

  #cut(box: Box): Cut {
    const { a, b } = this;
    const forward = this.#forward;
    const backward = this.#backward;
    forward.begin(box.a0, box.b0);
    backward.begin(box.a1, box.b1);
    const meetsGoingForward = ((forward.start - backward.start) & 1) === 1;

    for (let cost = 1; ; cost++) {
      let longestRun = 0;
      forward.widen(box);
      for (let diagonal = forward.high; diagonal >= forward.low; diagonal -= 2) {
        const from = Math.max(forward.at(diagonal - 1) + 1, forward.at(diagonal + 1));
        let x = from;
        while (x < box.a1 && x - diagonal < box.b1 && a[x] === b[x - diagonal]) x++;
        longestRun = Math.max(longestRun, x - from);
        forward.set(diagonal, x);
        if (meetsGoingForward && backward.covers(diagonal) && backward.at(diagonal) <= x) {
          return { x, y: x - diagonal, cheap: "both" };
        }
      }
      backward.widen(box);
      for (let diagonal = backward.high; diagonal >= backward.low; diagonal -= 2) {
        const from = Math.min(backward.at(diagonal - 1), backward.at(diagonal + 1) - 1);
        let x = from;
        while (x > box.a0 && x - diagonal > box.b0 && a[x - 1] === b[x - diagonal - 1]) x--;
        longestRun = Math.max(longestRun, from - x);
        backward.set(diagonal, x);
        if (!meetsGoingForward && forward.covers(diagonal) && x <= forward.at(diagonal)) {
          return { x, y: x - diagonal, cheap: "both" };
        }
      }
      if (box.exact) continue;
      if (longestRun > LONG_RUN && cost > HEURISTIC_COST_MIN) {
        const cut = this.#cutAtLongRun(box, cost, "first") ?? this.#cutAtLongRun(box, cost, "second");
        if (cut) return cut;
      }
      if (cost >= this.#costMax) return this.#cutAtFurthest(box);
    }
  }

  /** Returns the point at the end of a long run of equal lines that has come furthest for its cost, if there is one. */
  #cutAtLongRun(box: Box, cost: number, cheap: "first" | "second"): Cut | undefined {
    const front = cheap === "first" ? this.#forward : this.#backward;
    let best = PROGRESS_PER_COST * cost;
    let cut: Cut | undefined;
    for (let diagonal = front.high; diagonal >= front.low; diagonal -= 2) {
      const x = front.at(diagonal);
      const y = x - diagonal;
      const travelled = cheap === "first" ? x - box.a0 + (y - box.b0) : box.a1 - x + (box.b1 - y);
      const progress = travelled - Math.abs(diagonal - front.start);
      const inside = box.a0 < x && x < box.a1 && box.b0 < y && y < box.b1;
      const back = cheap === "first" ? LONG_RUN : 0;
      if (progress > best && inside && this.#isLongRun(box, x - back, y - back)) {
        best = progress;
        cut = { x, y, cheap };
      }
    }
    return cut;
  }

  #isLongRun(box: Box, x: number, y: number): boolean {
    if (x < box.a0 || y < box.b0 || x + LONG_RUN > box.a1 || y + LONG_RUN > box.b1) return false;
    return this.a.subarray(x, x + LONG_RUN).every((id, index) => id === this.b[y + index]);
  }

  /** Gives up on the shortest path, and cuts where either front has come furthest. */
  #cutAtFurthest({ a0, a1, b0, b1 }: Box): Cut {
    let ahead = { x: -1, y: 0 };
    for (let diagonal = this.#forward.high; diagonal >= this.#forward.low; diagonal -= 2) {
      const x = Math.min(this.#forward.at(diagonal), a1, b1 + diagonal);
      if (2 * x - diagonal > ahead.x + ahead.y) ahead = { x, y: x - diagonal };
    }
    let behind = { x: FAR, y: 0 };
    for (let diagonal = this.#backward.high; diagonal >= this.#backward.low; diagonal -= 2) {
      const x = Math.max(this.#backward.at(diagonal), a0, b0 + diagonal);
      if (2 * x - diagonal < behind.x + behind.y) behind = { x, y: x - diagonal };
    }
    const forwardLeads = a1 + b1 - (behind.x + behind.y) < ahead.x + ahead.y - (a0 + b0);
    return forwardLeads ? { ...ahead, cheap: "first" } : { ...behind, cheap: "second" };
  }
}

/**
 * A block of changed lines can often sit in several places: adding a function after another one may as
 * well start at the first one's closing brace. This moves each block to the place that git gives it.
 */
import { markByMyers } from "./myers.ts";
import { type DiffSide, sliceSide } from "./side.ts";

export interface SlideOptions {
  /**
   * Chooses where a block of `size` lines ends, from `first` to `last`, if it faces no change. The default is
   * `last`.
   */
  readonly chooseEnd?: (size: number, first: number, last: number) => number;
  /** Whether to compare a block that moved with the one that it now faces, and unmark the lines that they share. */
  readonly rematch?: boolean;
}

/** A run of changed lines between two unchanged ones. It may be empty, so both sides have equally many. */
class Block {
  start = 0;
  end = 0;

  constructor(private readonly side: DiffSide) {
    this.#growDown();
  }

  get size(): number {
    return this.end - this.start;
  }

  next(): boolean {
    if (this.end === this.side.ids.length) return false;
    this.start = ++this.end;
    this.#growDown();
    return true;
  }

  previous(): void {
    this.end = --this.start;
    this.#growUp();
  }

  slideUp(): boolean {
    const { ids, changed } = this.side;
    if (this.start === 0 || ids[this.start - 1] !== ids[this.end - 1]) return false;
    changed[--this.start] = 1;
    changed[--this.end] = 0;
    this.#growUp();
    return true;
  }

  slideDown(): boolean {
    const { ids, changed } = this.side;
    if (this.end === ids.length || ids[this.start] !== ids[this.end]) return false;
    changed[this.start++] = 0;
    changed[this.end++] = 1;
    this.#growDown();
    return true;
  }

  #growUp(): void {
    while (this.start > 0 && this.side.changed[this.start - 1]) this.start--;
  }

  #growDown(): void {
    while (this.end < this.side.ids.length && this.side.changed[this.end]) this.end++;
  }
}

export function slideBlocks(side: DiffSide, other: DiffSide, { chooseEnd, rematch }: SlideOptions): void {
  const block = new Block(side);
  const facing = new Block(other);
  do {
    if (block.size === 0) continue;
    const { start, end } = block;
    settle(block, facing, chooseEnd);
    if (rematch && facing.size > 0 && (block.start !== start || block.end !== end)) {
      const mine = sliceSide(side, block.start, block.end);
      const theirs = sliceSide(other, facing.start, facing.end);
      mine.changed.fill(0);
      theirs.changed.fill(0);
      markByMyers(mine, theirs);
    }
  } while (block.next() && facing.next());
}

function settle(block: Block, facing: Block, chooseEnd: SlideOptions["chooseEnd"]): void {
  let size: number;
  let highestEnd: number;
  let facedEnd: number | undefined;
  // Sliding can join a block to its neighbours, which gives it more room to slide.
  do {
    size = block.size;
    while (block.slideUp()) facing.previous();
    highestEnd = block.end;
    facedEnd = facing.size > 0 ? block.end : undefined;
    while (block.slideDown()) {
      facing.next();
      if (facing.size > 0) facedEnd = block.end;
    }
  } while (size !== block.size);

  if (block.end === highestEnd) return;
  // A block that faces a change in the other file stays there, so that the two read as one replacement.
  const end = facedEnd ?? chooseEnd?.(size, highestEnd, block.end) ?? block.end;
  while (block.end > end && block.slideUp()) facing.previous();
}

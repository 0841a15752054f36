import { hashText } from "../../util/hash.ts";
import { LINE_HASHES, type Site } from "../facts.ts";

const SPACE = 0x20;

/** Maps offsets in a text to line numbers and line hashes. */
export class LineIndex {
  readonly #starts = [0];
  readonly #hashes: number[];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#starts.push(at + 1);
    this.#hashes = this.#starts.map(() => -1);
  }

  get count(): number {
    return this.#starts.length;
  }

  /** Returns the number of the line that holds `offset`, counted from 1. */
  lineAt(offset: number): number {
    let low = 1;
    for (let high = this.#starts.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.#starts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Hashes a line without the white space around it, so that indenting a block changes nothing. */
  hash(line: number): number {
    if (this.#hashes[line - 1] < 0) {
      let start = this.#starts[line - 1];
      let end = this.#starts[line] ?? this.text.length;
      while (start < end && this.text.charCodeAt(start) <= SPACE) start++;
      while (start < end && this.text.charCodeAt(end - 1) <= SPACE) end--;
      this.#hashes[line - 1] = hashText(this.text, start, end) % LINE_HASHES;
    }
    return this.#hashes[line - 1];
  }

  siteAt(offset: number): Site {
    const line = this.lineAt(offset);
    return line * LINE_HASHES + this.hash(line);
  }
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A file as a list of lines, which is the input of every diff. */

export const LF = 0x0a;
export const CR = 0x0d;

/** A file split into lines. A line includes its line end, so a missing final newline makes the last line differ. */
export class DiffLines {
  constructor(
    readonly bytes: Uint8Array,
    /** Where each line starts, then where the last one ends. */
    readonly starts: Int32Array,
    /** Equal lines have equal ids, across all the files that were split together. */
    readonly ids: Int32Array,
  ) {}

  get count(): number {
    return this.ids.length;
  }

  /** Returns the bytes of the lines from `start` to `end`, with `end` excluded. */
  slice(start: number, end: number): Uint8Array {
    return this.bytes.subarray(this.starts[start], this.starts[end]);
  }
}

/** White space as git counts it, which leaves out form feeds and vertical tabs. */
export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === LF || byte === CR;
}

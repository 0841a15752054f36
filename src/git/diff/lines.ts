export const LF = 0x0a;
export const CR = 0x0d;

/** A file cut into lines. A line includes its line end, so a missing final newline makes it differ. */
export class Lines {
  constructor(
    readonly bytes: Uint8Array,
    /** Where each line starts, then where the last one ends. */
    readonly starts: Int32Array,
    /** Equal lines have equal numbers, across all the files that were cut together. */
    readonly ids: Int32Array,
  ) {}

  get count(): number {
    return this.ids.length;
  }

  /** The bytes of the lines from `start` up to, and without, `end`. */
  slice(start: number, end: number): Uint8Array {
    return this.bytes.subarray(this.starts[start], this.starts[end]);
  }
}

/** White space as git counts it, which leaves out form feeds and vertical tabs. */
export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === LF || byte === CR;
}

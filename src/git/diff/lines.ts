import { FILE_LINES_MAX } from "../../limits.ts";
import { sameBytes } from "../bytes.ts";
import { ObjectTooLarge } from "../errors.ts";
import { hashObject } from "../object.ts";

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

/** Cuts files into lines and numbers the distinct ones from 0, so that a diff compares only integers. */
export function cutLines(...files: Uint8Array[]): Lines[] {
  const allStarts = files.map(lineStarts);
  const total = allStarts.reduce((sum, starts) => sum + starts.length, 0);
  const mask = 2 ** Math.ceil(Math.log2(total * 1.5)) - 1;
  /** Each slot holds a line number plus one. */
  const slots = new Int32Array(mask + 1);
  /** Where each distinct line was first seen, as its index in its file times the file count, plus the file. */
  const firstSeen = new Int32Array(total);
  let distinct = 0;

  const isLine = (id: number, bytes: Uint8Array, start: number, length: number): boolean => {
    const file = firstSeen[id] % files.length;
    const line = (firstSeen[id] - file) / files.length;
    const starts = allStarts[file];
    return (
      starts[line + 1] - starts[line] === length && sameBytes(files[file], starts[line], bytes, start, length)
    );
  };

  return files.map((bytes, file) => {
    const starts = allStarts[file];
    const ids = new Int32Array(starts.length - 1);
    for (let line = 0; line < ids.length; line++) {
      const start = starts[line];
      const end = starts[line + 1];
      let hash = 0;
      for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
      let slot = (hash ^ (hash >>> 15)) & mask;
      while (slots[slot] !== 0 && !isLine(slots[slot] - 1, bytes, start, end - start))
        slot = (slot + 1) & mask;
      if (slots[slot] === 0) {
        firstSeen[distinct] = line * files.length + file;
        slots[slot] = ++distinct;
      }
      ids[line] = slots[slot] - 1;
    }
    return new Lines(bytes, starts, ids);
  });
}

function lineStarts(bytes: Uint8Array): Int32Array {
  const last = bytes.length - 1;
  let count = bytes.length > 0 ? 1 : 0;
  for (let at = 0; at < last; at++) if (bytes[at] === LF) count++;
  if (count > FILE_LINES_MAX) {
    throw new ObjectTooLarge(hashObject("blob", bytes), `${FILE_LINES_MAX.toLocaleString("en")} lines`);
  }
  const starts = new Int32Array(count + 1);
  for (let at = 0, line = 1; at < last; at++) if (bytes[at] === LF) starts[line++] = at + 1;
  starts[count] = bytes.length;
  return starts;
}

/** White space as git counts it, which leaves out form feeds and vertical tabs. */
export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x09 || byte === LF || byte === CR;
}

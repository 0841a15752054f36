/** Splits files into lines, and gives equal lines the same integer id. */
import { FILE_LINES_MAX } from "../../limits.ts";
import { ObjectTooLarge } from "../errors.ts";
import { scratchIntegers } from "../scratch.ts";
import { DiffLines, LF } from "./lines.ts";

const INTEGERS_KEPT_MAX = 2 ** 18;

/** Splits files into lines. Distinct lines get ids from 0 up, so that a diff compares only integers. */
export function splitLines(...files: Uint8Array[]): DiffLines[] {
  const interner = new LineInterner();
  try {
    return files.map((bytes) => interner.split(bytes));
  } finally {
    for (const list of [newStarts, newIds, known, slots]) list.release();
  }
}

/** A growable list of integers. Its four instances are reused, so that a merge leaves little garbage. */
class Integers {
  values = new Int32Array(4096);

  /** Makes room for `length` values, and keeps those that are there. */
  fit(length: number): Int32Array {
    if (length > this.values.length) {
      const grown = new Int32Array(length + (length >>> 1));
      grown.set(this.values);
      this.values = grown;
    }
    return this.values;
  }

  /** Returns a copy of the first `length` values, in scratch memory. */
  copy(length: number): Int32Array {
    const copy = scratchIntegers(length);
    copy.set(this.values.subarray(0, length));
    return copy;
  }

  /** Shrinks the list again if a very large file made it grow. */
  release(): void {
    if (this.values.length > INTEGERS_KEPT_MAX) this.values = new Int32Array(4096);
  }
}

const newStarts = new Integers();
const newIds = new Integers();
/** For each distinct line: its hash, and the file, start, length and index at which it was first seen. */
const known = new Integers();
const Known = { hash: 0, file: 1, start: 2, length: 3, line: 4, fields: 5 } as const;
/** A hash table with open addressing. Each slot holds a line's id plus one. */
const slots = new Integers();

class LineInterner {
  readonly #views: DataView[] = [];
  #first: DiffLines | undefined;
  #distinct = 0;
  #mask = 0;

  /**
   * Splits one file. Versions of a file mostly agree, so runs of lines that the first file also has take its ids
   * without hashing.
   */
  split(bytes: Uint8Array): DiffLines {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const file = this.#views.push(view) - 1;
    const first = this.#first;
    if (!first) this.#resize(bytes.length >>> 5);
    let count = 0;
    for (let at = 0, expected = first ? 0 : -1; at < bytes.length; ) {
      if (first && expected >= 0) {
        const shift = at - first.starts[expected];
        const agreed = first.starts[expected] + commonLength(this.#views[0], at - shift, view, at);
        const starts = newStarts.fit(count + first.count + 1);
        const ids = newIds.fit(count + first.count + 1);
        // The first file's last line may have no line end, and so be only the start of a line here.
        for (; expected < first.count - 1 && first.starts[expected + 1] <= agreed; expected++, count++) {
          starts[count] = first.starts[expected] + shift;
          ids[count] = first.ids[expected];
        }
        at = first.starts[expected] + shift;
        if (at === bytes.length) break;
      }
      if (count > FILE_LINES_MAX) break;
      const id = this.#idOf(view, file, at, count);
      newStarts.fit(count + 2)[count] = at;
      newIds.fit(count + 1)[count++] = id;
      const record = id * Known.fields;
      at += known.values[record + Known.length];
      expected =
        first && known.values[record + Known.file] === 0 ? known.values[record + Known.line] + 1 : -1;
    }
    if (count > FILE_LINES_MAX) {
      throw new ObjectTooLarge(`${FILE_LINES_MAX.toLocaleString("en")} lines`);
    }
    newStarts.values[count] = bytes.length;
    const lines = new DiffLines(bytes, newStarts.copy(count + 1), newIds.copy(count));
    this.#first ??= lines;
    return lines;
  }

  /** Returns the id of the line that begins at `start`, and assigns one if the line is new. */
  #idOf(view: DataView, file: number, start: number, line: number): number {
    const size = view.byteLength;
    let hash = 0;
    let end = start;
    for (; end + 4 <= size; end += 4) {
      const word = view.getInt32(end, true);
      const zeroAtLf = word ^ 0x0a0a0a0a;
      if ((zeroAtLf - 0x01010101) & ~zeroAtLf & 0x80808080) break;
      hash = Math.imul((hash >>> 15) ^ hash ^ word, 0x01000193);
    }
    for (let byte = 0; byte !== LF && end < size; end++) {
      byte = view.getUint8(end);
      hash = Math.imul(hash ^ byte, 0x01000193);
    }
    hash ^= hash >>> 15;

    const length = end - start;
    const records = known.fit((this.#distinct + 1) * Known.fields);
    let slot = hash & this.#mask;
    for (let id = slots.values[slot] - 1; id >= 0; id = slots.values[slot] - 1) {
      const at = id * Known.fields;
      if (records[at + Known.hash] === hash && records[at + Known.length] === length) {
        const other = this.#views[records[at + Known.file]];
        if (commonLength(other, records[at + Known.start], view, start, length) === length) return id;
      }
      slot = (slot + 1) & this.#mask;
    }
    const at = this.#distinct * Known.fields;
    records[at + Known.hash] = hash;
    records[at + Known.file] = file;
    records[at + Known.start] = start;
    records[at + Known.length] = length;
    records[at + Known.line] = line;
    slots.values[slot] = ++this.#distinct;
    if (2 * this.#distinct > this.#mask) this.#resize(2 * this.#distinct);
    return this.#distinct - 1;
  }

  #resize(lines: number): void {
    this.#mask = (4 << (31 - Math.clz32(lines + 8))) - 1;
    const table = slots.fit(this.#mask + 1).fill(0, 0, this.#mask + 1);
    for (let id = 0; id < this.#distinct; id++) {
      let slot = known.values[id * Known.fields + Known.hash] & this.#mask;
      while (table[slot] !== 0) slot = (slot + 1) & this.#mask;
      table[slot] = id + 1;
    }
  }
}

/** Returns how many bytes agree from the two offsets on, up to `limit`. */
function commonLength(a: DataView, aStart: number, b: DataView, bStart: number, limit = 0x7fffffff): number {
  const most = Math.min(limit, a.byteLength - aStart, b.byteLength - bStart);
  let length = 0;
  while (length + 4 <= most && a.getInt32(aStart + length, true) === b.getInt32(bStart + length, true))
    length += 4;
  while (length < most && a.getUint8(aStart + length) === b.getUint8(bStart + length)) length++;
  return length;
}

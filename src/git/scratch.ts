/**
 * Memory for arrays that are needed only for a moment. V8 lets some 60 MB of dead array buffers pile up
 * before it collects them, which a Worker cannot spare, so the hot paths reuse one block or free by hand.
 */
import { KIB } from "../limits.ts";
import { free } from "../util/free.ts";

const block = new ArrayBuffer(512 * KIB);
let used = 0;
let open = 0;
/** The buffers of scratch arrays that did not fit in the block. */
const overflow: ArrayBuffer[] = [];

/** Runs synchronous `work`. Scratch arrays that are made in it must not outlive it. */
export function withScratch<Result>(work: () => Result): Result {
  const [usedBefore, overflowBefore] = [used, overflow.length];
  open++;
  try {
    return work();
  } finally {
    open--;
    used = usedBefore;
    while (overflow.length > overflowBefore) free(overflow.pop());
  }
}

/** Returns a zero-filled scratch array. Outside `withScratch`, it is an ordinary array. */
export function scratchBytes(length: number): Uint8Array {
  return unfilledBytes(length).fill(0);
}

export function scratchIntegers(length: number): Int32Array {
  const { buffer, byteOffset } = scratchBytes(length * Int32Array.BYTES_PER_ELEMENT);
  return new Int32Array(buffer, byteOffset, length);
}

export function scratchCopy(source: Uint8Array): Uint8Array {
  const copy = unfilledBytes(source.length);
  copy.set(source);
  return copy;
}

function unfilledBytes(length: number): Uint8Array {
  if (open > 0 && used + length <= block.byteLength) {
    const bytes = new Uint8Array(block, used, length);
    used += (length + 3) & ~3;
    return bytes;
  }
  const bytes = new Uint8Array(length);
  if (open > 0) overflow.push(bytes.buffer);
  return bytes;
}

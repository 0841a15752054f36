import { scratchBytes } from "../scratch.ts";

/** One file of a comparison, or a stretch of one: its line numbers, and a 1 for each line not in the other. */
export interface DiffSide {
  readonly ids: Int32Array;
  readonly changed: Uint8Array;
}

export function sideOf(ids: Int32Array): DiffSide {
  return { ids, changed: scratchBytes(ids.length) };
}

/** A view of some lines. Marking it marks the whole. */
export function stretch({ ids, changed }: DiffSide, start: number, end: number): DiffSide {
  return { ids: ids.subarray(start, end), changed: changed.subarray(start, end) };
}

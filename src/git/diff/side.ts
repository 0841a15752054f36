/** The working state of one file during a diff. */
import { scratchBytes } from "../scratch.ts";

/** One file of a diff, or a range of it: the lines' ids, and a 1 for each line that the other file lacks. */
export interface DiffSide {
  readonly ids: Int32Array;
  readonly changed: Uint8Array;
}

export function sideOf(ids: Int32Array): DiffSide {
  return { ids, changed: scratchBytes(ids.length) };
}

/** Returns a view of a range of lines. Marking a line in the view marks it in the whole file. */
export function sliceSide({ ids, changed }: DiffSide, start: number, end: number): DiffSide {
  return { ids: ids.subarray(start, end), changed: changed.subarray(start, end) };
}

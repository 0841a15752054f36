/** Describes a merged file by the ranges of other files that it is made of. */
import { concatBytes } from "./bytes.ts";
import type { Oid } from "./object.ts";
import { encodePath } from "./path.ts";
import { scratchBytes } from "./scratch.ts";

/** A byte range of one of the sources, or literal text, which is encoded in the same way as a path. */
export type Piece = readonly [source: number, start: number, end: number] | string;

/**
 * A merged file, as pieces of the files that it came from. Most merged files are never read, and so are never
 * built.
 */
export interface Splice {
  readonly sources: readonly Oid[];
  readonly pieces: readonly Piece[];
}

/** Builds the file from its pieces, in scratch memory. */
export function joinPieces(pieces: readonly Piece[], sources: readonly Uint8Array[]): Uint8Array {
  const parts = pieces.map((piece) =>
    typeof piece === "string" ? encodePath(piece) : sources[piece[0]].subarray(piece[1], piece[2]),
  );
  return concatBytes(parts, scratchBytes);
}

import { concatBytes } from "./bytes.ts";
import type { Oid } from "./object.ts";
import { encodePath } from "./path.ts";
import { scratchBytes } from "./scratch.ts";

/** Some bytes of one of the sources, or text of its own, which is encoded as a path is. */
export type Piece = readonly [source: number, start: number, end: number] | string;

/** A merged file, told as pieces of the files that it came from. Most are never read, and so are never built. */
export interface Splice {
  readonly sources: readonly Oid[];
  readonly pieces: readonly Piece[];
}

/** In scratch memory. */
export function joinPieces(pieces: readonly Piece[], sources: readonly Uint8Array[]): Uint8Array {
  const parts = pieces.map((piece) =>
    typeof piece === "string" ? encodePath(piece) : sources[piece[0]].subarray(piece[1], piece[2]),
  );
  return concatBytes(parts, scratchBytes);
}

import { concatBytes } from "./bytes.ts";
import type { Oid } from "./object.ts";
import { scratchBytes } from "./scratch.ts";

/** Bytes `start` up to `end` of one of the sources, or bytes of its own. */
export type Piece = { readonly source: number; readonly start: number; readonly end: number } | Uint8Array;

/** A merged file, told as pieces of the files that it came from. Most are never read, and so are never built. */
export interface Splice {
  readonly sources: readonly Oid[];
  readonly pieces: readonly Piece[];
}

/** In scratch memory. */
export function joinPieces(pieces: readonly Piece[], sources: readonly Uint8Array[]): Uint8Array {
  const parts = pieces.map((piece) =>
    piece instanceof Uint8Array ? piece : sources[piece.source].subarray(piece.start, piece.end),
  );
  return concatBytes(parts, scratchBytes);
}

/**
 * Scores how alike two files are, by git's measure: the share of the larger one that is made of pieces which
 * both hold.
 */
import { FILE_BYTES_MAX } from "../../limits.ts";
import { shortDigest } from "../../util/hash.ts";
import { isBinary } from "../bytes.ts";
import type { Sketch } from "../derived-cache.ts";
import { CR, LF } from "../diff/lines.ts";
import { ObjectTooLarge, onFile } from "../errors.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";

/** The score of identical files. */
export const SCORE_MAX = 60_000;

const PIECE_BYTES_MAX = 64;
const SKETCH_OVERHEAD = 384;
const PIECE_HASHES = 107_927;

export function sketch(objects: Objects, oid: Oid): Sketch {
  const { sketches } = objects.derived;
  try {
    return (
      sketches.get(oid) ??
      objects.withBlobs([oid], (bytes) => {
        const pieces = cutPieces(bytes);
        return sketches.set(oid, { size: bytes.length, pieces }, SKETCH_OVERHEAD + pieces.byteLength);
      })
    );
  } catch (error) {
    if (error instanceof ObjectTooLarge) return { size: FILE_BYTES_MAX + 1 };
    throw error;
  }
}

interface ScoredFile {
  readonly path: string;
  readonly entry: { readonly oid: Oid };
}

/**
 * Returns each source's scores against the targets, in their order. They are cached, because a branch that adds many files
 * offers the same targets in its merge with every other branch.
 */
export function scoreAll<File extends ScoredFile>(
  objects: Objects,
  sources: readonly File[],
  targets: readonly File[],
  wanted: number,
): Map<File, Uint16Array> {
  const cache = objects.derived.scores;
  const digest = shortDigest([wanted, targets.map(({ entry }) => entry.oid)]);
  const unscored: { key: string; source: Sketch; row: Uint16Array }[] = [];
  const rows = sources.map((file): [File, Uint16Array] => {
    const key = `${file.entry.oid} ${digest}`;
    const known = cache.get(key);
    const row = known ?? new Uint16Array(targets.length);
    if (!known) unscored.push({ key, source: sketch(objects, file.entry.oid), row });
    return [file, row];
  });
  for (const [index, { path, entry }] of unscored.length > 0 ? targets.entries() : []) {
    const target = sketch(objects, entry.oid);
    onFile(path, () => {
      for (const { source, row } of unscored) row[index] = similarity(source, target, wanted);
    });
  }
  for (const { key, row } of unscored) cache.set(key, row, SKETCH_OVERHEAD + row.byteLength);
  return new Map(rows);
}

/** Returns a score up to `SCORE_MAX`, or 0 when the sizes alone rule out reaching `wanted`. */
export function similarity(a: Sketch, b: Sketch, wanted: number): number {
  const larger = Math.max(a.size, b.size);
  if (larger === 0 || Math.min(a.size, b.size) * SCORE_MAX < larger * wanted) return 0;
  if (!a.pieces || !b.pieces) throw new ObjectTooLarge();
  let shared = 0;
  for (let x = 0, y = 0; x < a.pieces.length && y < b.pieces.length; ) {
    const order = a.pieces[x] - b.pieces[y];
    if (order === 0) shared += Math.min(a.pieces[x + 1], b.pieces[y + 1]);
    if (order <= 0) x += 2;
    if (order >= 0) y += 2;
  }
  return Math.floor((shared * SCORE_MAX) / larger);
}

/** Counts the bytes for each piece hash. It is all zeros between calls. */
let tally: Uint32Array | undefined;

function cutPieces(bytes: Uint8Array): Uint32Array {
  tally ??= new Uint32Array(PIECE_HASHES);
  const text = !isBinary(bytes);
  const seen: number[] = [];
  let low = 0;
  let high = 0;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (text && byte === CR && bytes[at + 1] === LF) continue;
    const carried = low >>> 25;
    low = (((low << 7) ^ (high >>> 25)) + byte) | 0;
    high = (high << 7) ^ carried;
    if (++length < PIECE_BYTES_MAX && byte !== LF && at < bytes.length - 1) continue;
    const hash = ((low + Math.imul(high, 0x61)) >>> 0) % PIECE_HASHES;
    if (tally[hash] === 0) seen.push(hash);
    tally[hash] += length;
    low = high = length = 0;
  }
  const pieces = new Uint32Array(2 * seen.length);
  for (const [index, hash] of seen.sort((a, b) => a - b).entries()) {
    pieces[2 * index] = hash;
    pieces[2 * index + 1] = tally[hash];
    tally[hash] = 0;
  }
  return pieces;
}

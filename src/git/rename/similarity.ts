/**
 * Scores how alike two files are, by git's measure: the share of the larger one that is made of pieces which
 * both hold.
 */
import { FILE_BYTES_MAX } from "../../limits.ts";
import { isBinary } from "../bytes.ts";
import type { Sketch } from "../derived-cache.ts";
import { CR, LF } from "../diff/lines.ts";
import { ObjectTooLarge, onFile } from "../errors.ts";
import type { Oid } from "../object.ts";
import type { Objects } from "../objects.ts";
import { UNSCORED } from "./score-table.ts";

/** The score of identical files. */
export const SCORE_MAX = 60_000;
export const RENAME_SCORE = SCORE_MAX / 2;

const PIECE_BYTES_MAX = 64;
const SKETCH_OVERHEAD = 384;
const PIECE_HASHES = 107_927;

function sketch(objects: Objects, oid: Oid): Sketch {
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

/** Returns a function that gives the score of a source and a target, by their indexes. */
export function scoreAll(
  objects: Objects,
  sources: readonly ScoredFile[],
  targets: readonly ScoredFile[],
): (source: number, target: number) => number {
  const [sourceIds, targetIds] = [sources, targets].map((files) => files.map(({ entry }) => entry.oid));
  const { rows, columns } = objects.derived.scores.open(sourceIds, targetIds);
  const sketches: Sketch[] = [];
  for (const [index, column] of columns.entries()) {
    if (rows.every((row) => row[column] !== UNSCORED)) continue;
    const target = sketch(objects, targetIds[index]);
    onFile(targets[index].path, () => {
      for (const [at, row] of rows.entries()) {
        if (row[column] !== UNSCORED) continue;
        sketches[at] ??= sketch(objects, sourceIds[at]);
        row[column] = similarity(sketches[at], target, RENAME_SCORE);
      }
    });
  }
  return (source, target) => rows[source][columns[target]];
}

/** Returns the score of two files, or 0 when the sizes alone rule out reaching `wanted`. */
export function scoreOf(objects: Objects, source: Oid, target: Oid, wanted: number): number {
  const { contents } = objects.derived;
  const key = `score ${wanted} ${source} ${target}`;
  const known = contents.get(key) as number | undefined;
  const score = known ?? similarity(sketch(objects, source), sketch(objects, target), wanted);
  if (known === undefined) contents.set(key, score, SKETCH_OVERHEAD);
  return score;
}

/** Returns a score up to `SCORE_MAX`, or 0 when the sizes alone rule out reaching `wanted`. */
function similarity(a: Sketch, b: Sketch, wanted: number): number {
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

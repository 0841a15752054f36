/** Answers questions about the text of a file. Many trees have the same long file, so the latest answers are shared. */
import type { Oid } from "../git/object.ts";
import type { Objects } from "../git/objects.ts";
import { KIB } from "../limits.ts";
import { decodeSource } from "./source-text.ts";
import { containsAnyWord } from "./words.ts";

/** About how much memory a line takes beside its text, and how much the answer to a search takes. */
const BYTES = { line: 32, answer: 200 };
/** The cache outlasts the job, so it does not take the lines of a larger file. */
const LINES_BYTES_MAX = 512 * KIB;

export function linesOf(objects: Objects, blob: Oid): readonly string[] {
  const cache = objects.derived.lines;
  const known = cache.get(blob);
  if (known) return known;
  const text = objects.withBlobs([blob], decodeSource);
  const lines = text.split("\n");
  const weight = text.length + BYTES.line * lines.length;
  return weight > LINES_BYTES_MAX ? lines : cache.set(blob, lines, weight);
}

export function holdsWord(objects: Objects, blob: Oid, word: string): boolean {
  const [cache, key] = [objects.derived.mentions, blob + word];
  return cache.get(key) ?? cache.set(key, containsAnyWord(objects, blob, [word]), BYTES.answer);
}

/** Records the writes to variables that are not `mut`, which valid code never has, and those to the fields of a variable. */

import { REFUSED_WRITE } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import { requireWritable, rootOf } from "./places.ts";
import type { Reader } from "./reader.ts";

/** How many tokens of a function are searched for a macro. A write further down is left alone. */
const BEHIND_MAX = 4096;
/** Matches the macros of the standard library, and their likes, that only evaluate their input. */
const KEEPS_BINDINGS = /^(?:(?:debug_)?assert\w*|e?print(?:ln)?|write(?:ln)?|format|vec|panic|matches)$/;

/** Records an assignment whose left side ends with the token `at`, if that is a variable or a path of fields. */
export function noteAssignment(reader: Reader, at: number): void {
  const root = rootOf(reader, at);
  if (root !== undefined) noteFieldWrite(reader, root);
  else if (!/^(?:[.*]|::)$/.test(reader.tokens.texts[at - 1])) noteWrite(reader, at, "an assignment to it");
}

/** Records a mutable borrow of what starts with the token `at`, if that is a variable or a path of fields. */
export function noteBorrow(reader: Reader, at: number): void {
  if (reader.at === at + 1) noteWrite(reader, at, "a mutable borrow of it");
  else if (rootOf(reader, reader.at - 1) === at) noteFieldWrite(reader, at);
}

function noteFieldWrite(reader: Reader, root: number): void {
  // With a star, the write goes to what a pointer in the field leads to.
  if (reader.isOutline || reader.tokens.texts[root - 1] === "*" || isInMacro(reader.here.scope)) return;
  // The input of a macro may only look like an assignment, as a field of a log record does.
  if (!/^[(,]$/.test(reader.tokens.texts[root - 1])) requireWritable(reader, root);
}

function noteWrite(reader: Reader, at: number, what: string): void {
  const name = reader.tokens.texts[at];
  if (reader.isImmutable(name) && !reader.here.isInRule && !mayBeRebound(reader, at))
    reader.use(REFUSED_WRITE, at, { given: { name: `${name} ${what}` } });
}

/** A macro may bind its input again, as `pin!(future);` does. */
function mayBeRebound({ tokens: { texts, kinds } }: Reader, write: number): boolean {
  const start = Math.max(0, write - BEHIND_MAX);
  const head = texts.slice(start, write).lastIndexOf("fn");
  if (head < 0) return true;
  let isInput = false;
  for (let at = start + head; at <= write; at++) {
    if (isInput && texts[at] === texts[write]) return true;
    if (texts[at] === ";") isInput = false;
    else if (texts[at] === "!" && kinds[at - 1] === "name" && !KEEPS_BINDINGS.test(texts[at - 1]))
      isInput = true;
  }
  return false;
}

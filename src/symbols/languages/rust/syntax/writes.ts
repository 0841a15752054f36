/** Records the writes to variables that are not `mut`. Valid code has none, so any other write is left out. */
import { REFUSED_WRITE } from "../chain.ts";
import type { Reader } from "./reader.ts";

/** How many tokens of a function are searched for a macro. A write further down is left alone. */
const BEHIND_MAX = 4096;
/** Matches the macros of the standard library, and their likes, that only evaluate their input. */
const KEEPS_BINDINGS = /^(?:(?:debug_)?assert\w*|e?print(?:ln)?|write(?:ln)?|format|vec|panic|matches)$/;

/** Records an assignment if its left side is a variable alone, which is then the token `at`. */
export function noteAssignment(reader: Reader, at: number): void {
  if (!/^(?:[.*]|::)$/.test(reader.tokens.texts[at - 1])) noteWrite(reader, at, "an assignment to it");
}

/** Records a mutable borrow if all that it borrows is a variable, which is then the token `at`. */
export function noteBorrow(reader: Reader, at: number): void {
  if (reader.at === at + 1) noteWrite(reader, at, "a mutable borrow of it");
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

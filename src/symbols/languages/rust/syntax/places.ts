/** Records what is asked of a variable when one of its fields is changed, or moved out. */

import { valueOfType } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import { noteMove } from "./moves.ts";
import type { Reader } from "./reader.ts";

const BORROWED = /^\{&(?:mut)?\}<.*>:$/;
/** Matches the common methods of `Option` and `Result` that take `self`. */
const CONSUMING = /^(?:and_then|expect|map|map_or|ok_or(?:_else)?|unwrap(?:_or(?:_default|_else)?)?)$/;

/** Returns the first token of a path of fields, such as `self.bed.depth`, whose last token is `last`. */
export function rootOf({ tokens: { texts, kinds } }: Reader, last: number): number | undefined {
  let root = last;
  while (texts[root - 1] === "." && /^(name|number)$/.test(kinds[root]) && texts[root] !== "await") root -= 2;
  return root < last && kinds[root] === "name" && !/^(::|\.)$/.test(texts[root - 1]) ? root : undefined;
}

/** Records that the variable at the token `root` must let its fields be changed. */
export function requireWritable(reader: Reader, root: number): void {
  const name = reader.tokens.texts[root];
  const value = reader.local(name);
  if (!value || value.startsWith("{&mut}")) return;
  // A field further down may be behind a mutable reference that the variable holds.
  const isOwnField = reader.isImmutable(name) && reader.tokens.texts[root + 3] !== ".";
  reader.require(value, valueOfType(isOwnField ? "{written in place}" : "{written}"), root);
}

/** Records that a method whose name is the token `at` may take its receiver away from behind a reference. */
export function noteConsumed(reader: Reader, receiver: string, at: number): void {
  const root = CONSUMING.test(reader.tokens.texts[at]) ? rootOf(reader, at - 2) : undefined;
  if (root !== undefined && isBorrowed(reader, root)) reader.require(receiver, valueOfType("{consumed}"), at);
}

/** Reads an expression whose value is taken. What stands behind a reference can only be taken as a copy. */
export function readTaken(reader: Reader): string {
  const { at } = reader;
  const value = reader.nested.readExpression(reader);
  noteTaken(reader, value, at);
  noteMove(reader, at);
  return value;
}

/** Does the same for an expression that runs from the token `start` to the position. */
export function noteTaken(reader: Reader, value: string, start: number): void {
  const isWhole = reader.tokens.texts[start] === "*" && reader.at === start + 2;
  if (!isWhole && rootOf(reader, reader.at - 1) !== start) return;
  if (isBorrowed(reader, isWhole ? start + 1 : start)) reader.require(value, valueOfType("{copied}"), start);
}

/** A macro may give its input a meaning of its own. */
function isBorrowed(reader: Reader, variable: number): boolean {
  return !isInMacro(reader.here.scope) && BORROWED.test(reader.local(reader.tokens.texts[variable]) ?? "");
}

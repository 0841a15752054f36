/**
 * Records each use of a variable after its value was passed on, which is only allowed if that value was copied. A move is
 * forgotten at the end of its block, and a `mut` variable is not followed, since it may be given a new value.
 */

import { MOVED } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import type { Reader } from "./reader.ts";

/** Notes a move, if the expression from the token `start` to the position is a variable. */
export function noteMove(reader: Reader, start: number): void {
  if (reader.at !== start + 1 || isInMacro(reader.here.scope)) return;
  const { texts } = reader.tokens;
  // An attribute may leave an argument or a field out of a build.
  if (texts[texts[start - 1] === ":" ? start - 3 : start - 1] === "]") return;
  const local = reader.localNamed(texts[start]);
  if (local?.isImmutable && !local.isMoved && !local.value.startsWith("{&"))
    reader.locals.push({ ...local, isMoved: true });
}

/** Records the use of the variable at the token `at`, if it has been moved. */
export function noteRead(reader: Reader, at: number): void {
  const local = reader.localNamed(reader.tokens.texts[at]);
  // A wildcard does not read the value.
  if (
    local?.isMoved &&
    !isInMacro(reader.here.scope) &&
    reader.spelling(at - 2, at + 2) !== `_=${local.name};`
  )
    reader.use(local.value, at, { into: reader.reference(MOVED), given: { name: local.name } });
}

/** Tells what the code around a call shows of its receiver. The method's name is the token `at`. */
import type { Circumstance } from "../facts.ts";
import type { Reader } from "./reader.ts";

/** How many tokens are searched for the next use of a variable. */
const AHEAD_MAX = 64;

/** Tells what keeps the receiver from being changed, if anything is sure to. */
export function accessAt(reader: Reader, at: number): Circumstance | undefined {
  const { texts, kinds } = reader.tokens;
  let root = at - 2;
  while (kinds[root] === "name" && texts[root - 1] === ".") root -= 2;
  if (kinds[root] !== "name" || texts[root - 1] === "::") return undefined;
  if (root === at - 2) return reader.isImmutable(texts[root]) ? "immutable" : undefined;
  return /^\{&\}<.*>:$/.test(reader.local(texts[root]) ?? "") ? "shared" : undefined;
}

/** Whether the call starts a statement with a variable, and a later statement of the block goes on with that variable. */
export function isReused({ tokens: { texts, kinds }, at: after }: Reader, at: number): boolean {
  const name = texts[at - 2];
  if (kinds[at - 2] !== "name" || !/^[;{}]$/.test(texts[at - 3])) return false;
  for (let next = after, depth = 0; next < after + AHEAD_MAX && depth >= 0; next++) {
    const word = texts[next];
    if (word === name && texts[next - 1] !== ".") return texts[next + 1] === ".";
    if (word === "{") depth++;
    else if (word === "}") depth--;
    else if (word === "return" || word === "break" || word === "continue") break;
  }
  return false;
}

/** A list that is made empty has the type of the first element that is pushed into it. */

import { COPIED_MAX, valueOfType } from "../chain.ts";
import type { Reader } from "./reader.ts";

const EMPTY_LIST = /^Vec(\.new\(\)|\.with_capacity\(\)|<\?>:)$/;
/** How many tokens are searched for the variable's declaration. */
const BEHIND_MAX = 512;

/** Notes that `element` is pushed into the variable at the token `at`. */
export function inferElement(reader: Reader, at: number, element: string): void {
  const local = reader.localNamed(reader.tokens.texts[at]);
  if (local && EMPTY_LIST.test(local.value) && element.length <= COPIED_MAX && isFirstUse(reader, at))
    reader.locals[reader.locals.lastIndexOf(local)] = { ...local, value: valueOfType("Vec", [element]) };
}

/** An earlier use may have settled the type, and an attribute may leave this one out of a build. */
function isFirstUse({ tokens: { texts } }: Reader, use: number): boolean {
  if (texts[use - 1] === ".") return false;
  for (let at = use - 1; at > Math.max(1, use - BEHIND_MAX) && texts[at] !== "#"; at--)
    if (texts[at] === texts[use] && !/^(len|is_empty)$/.test(texts[at + 2])) return texts[at - 2] === "let";
  return false;
}

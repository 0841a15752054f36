/** Records the code that a crate with `#![no_std]` may not have. */
import type { Reference } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { FROM_STD } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import type { Reader } from "./reader.ts";

/** The macros that `core` lacks. */
export const STD_MACROS = wordSet("dbg eprint eprintln format print println thread_local vec");

/** Records the token `at`, which is one of those macros or starts a path with `std`. */
export function useFromStd(reader: Reader, at: number): void {
  const given = needOfStd(reader, reader.tokens.texts[at], at);
  if (given) reader.use(FROM_STD, at, { given });
}

/** Returns the `given` of a use that needs `name` at the token `at`, if all the conditions there are known. */
export function needOfStd(reader: Reader, name: string, at: number): Reference | undefined {
  const { scope, conditions, isRewritten } = reader.here;
  if (reader.isOutline || isRewritten || at < reader.conditionalUntil || isInMacro(scope)) return undefined;
  if (conditions.some((condition) => condition.startsWith("cfg_"))) return undefined;
  return { name: [name, ...conditions].join("\n") };
}

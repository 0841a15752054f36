/** Records the code that a crate with `#![no_std]` may not have. */
import { wordSet } from "../../word-set.ts";
import { FROM_STD } from "../chain.ts";
import { isInMacro } from "../facts.ts";
import type { Reader } from "./reader.ts";

/** The macros that `core` lacks. */
export const STD_MACROS = wordSet("dbg eprint eprintln format print println thread_local vec");

/** Records the token `at`, which is one of those macros or starts a path with `std`. */
export function useFromStd(reader: Reader, at: number): void {
  if (!isInMacro(reader.here.scope)) reader.use(FROM_STD, at, { given: { name: reader.tokens.texts[at] } });
}

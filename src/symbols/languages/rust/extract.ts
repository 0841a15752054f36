/** Parses a Rust file, and records its facts in the same pass. */

import { checkTokenCount } from "../../source-text.ts";
import type { RustFacts } from "./facts.ts";
import { readBlock, readBlockLike, startsBlockLike } from "./syntax/blocks.ts";
import { readExpression } from "./syntax/expressions.ts";
import { readFunction } from "./syntax/functions.ts";
import { readItems } from "./syntax/items.ts";
import { readMacroExpression } from "./syntax/macros.ts";
import { Reader } from "./syntax/reader.ts";

const NESTED = {
  readItems,
  readFunction,
  readExpression,
  readMacroExpression,
  readBlock,
  readBlockLike,
  startsBlockLike,
};

export function extractRust(text: string): RustFacts {
  checkTokenCount(text);
  const reader = new Reader(NESTED, text);
  readItems(reader, "");
  return reader.finish();
}

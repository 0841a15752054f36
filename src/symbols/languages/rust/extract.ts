/** Parses a Rust file, and records its facts in the same pass. */

import { DoesNotParse } from "../../facts.ts";
import { checkTokenCount } from "../../source-text.ts";
import type { RustFacts } from "./facts.ts";
import { withoutBodies, withoutSharedItems } from "./syntax/abridge.ts";
import { readBlock, readBlockLike, readStatements, startsBlockLike } from "./syntax/blocks.ts";
import { readExpression } from "./syntax/expressions.ts";
import { readFunction } from "./syntax/functions.ts";
import { readItems } from "./syntax/items.ts";
import { readPieceOfRule } from "./syntax/macro-rules.ts";
import { readMacroExpression } from "./syntax/macros.ts";
import { type Purpose, Reader } from "./syntax/reader.ts";

const NESTED = {
  readItems,
  readFunction,
  readExpression,
  readMacroExpression,
  readBlock,
  readBlockLike,
  readStatements,
  startsBlockLike,
  readPieceOfRule,
};

function read(text: string, purpose: Purpose): Reader {
  checkTokenCount(text);
  const reader = new Reader(NESTED, text, purpose);
  readItems(reader, "");
  return reader;
}

export function extractRust(text: string): RustFacts {
  return read(text, "whole").finish();
}

/** Reads what lookups need, which is the declarations. */
export function outlineRust(text: string): RustFacts {
  try {
    return read(withoutBodies(text), "outline").finish();
  } catch (error) {
    // The whole text tells where the fault is, if it has one.
    if (error instanceof DoesNotParse) return read(text, "outline").finish();
    throw error;
  }
}

/** Reads two versions of a file, without the items that both have. */
export function extractRustChanges(before: string, after: string): [RustFacts, RustFacts] {
  const readBoth = (keptWords: readonly string[]): Reader[] =>
    withoutSharedItems([before, after], keptWords).map((text) => read(text, "changes"));
  const readers = readBoth([]);
  // The bodies that hold items are numbered among the functions of their name, so all of those must be read.
  const numbered = [...new Set(readers.flatMap(({ numberedFunctions }) => numberedFunctions))];
  const [old, now] = numbered.length > 0 ? readBoth(numbered) : readers;
  return [old.finish(), now.finish()];
}

/** Parses a Rust file, and records its facts in the same pass. */

import { checkTokenCount } from "../../source-text.ts";
import { unlessRefused } from "../pieces.ts";
import type { Item, RustFacts } from "./facts.ts";
import { withoutBodies } from "./syntax/abridge.ts";
import { readBlock, readBlockLike, readStatements, startsBlockLike } from "./syntax/blocks.ts";
import { readExpression } from "./syntax/expressions.ts";
import { readFunction } from "./syntax/functions.ts";
import { readItems } from "./syntax/items.ts";
import { readPieceOfRule } from "./syntax/macro-rules.ts";
import { readMacroExpression } from "./syntax/macros.ts";
import { type Purpose, Reader, type Unfinished } from "./syntax/reader.ts";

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

/** `bodies` are those that have been numbered above the text. */
export function read(
  text: string,
  purpose: Purpose,
  bodies: Iterable<readonly [string, number]> = [],
): Reader {
  checkTokenCount(text);
  const reader = new Reader(NESTED, text, purpose);
  for (const [stem, count] of bodies) reader.bodies.set(stem, count);
  readItems(reader, "");
  return reader;
}

export function extractRust(text: string): RustFacts {
  return markPrivateImports(read(text, "whole").finish());
}

/** Reads what lookups need, which is the declarations. */
export function outlineRust(text: string): RustFacts {
  // The whole text tells where the fault is, if it has one.
  const reader = unlessRefused(() => read(withoutBodies(text), "outline")) ?? read(text, "outline");
  return markPrivateImports(reader.finish());
}

/** A private import is seen by the modules below this one, and so by no other file unless one of those has its own. */
export function markPrivateImports(facts: RustFacts): RustFacts {
  const items: readonly Unfinished<Item>[] = facts.declarations;
  if (items.every(({ traits }) => traits.file === undefined))
    for (const item of items) if (item.alias && !item.traits.visibility) item.only = "inside";
  return facts;
}

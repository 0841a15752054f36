/** Parses a Rust file, and records its facts in the same pass. */
import { checkTokenCount } from "../../source-text.ts";
import type { RustFacts } from "./facts.ts";
import { readItems } from "./syntax/items.ts";
import { Reader } from "./syntax/reader.ts";

export function extractRust(text: string): RustFacts {
  checkTokenCount(text);
  const reader = new Reader(text);
  readItems(reader, "");
  return reader.finish();
}

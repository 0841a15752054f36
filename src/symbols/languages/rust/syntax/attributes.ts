/** Reads attributes and visibility. */

import { wordSet } from "../../word-set.ts";
import type { Visibility } from "../facts.ts";
import { type Attributes, isNeverBuilt, type Reader } from "./reader.ts";

/** The compiler's and the tools' attributes, and well-known ones that leave an item's outline as it is written. */
const HARMLESS = wordSet(`
  allow automatically_derived clippy cold coverage deny deprecated diagnostic doc expect export_name feature forbid
  global_allocator ignore inline instruction_set link link_name link_section must_use naked no_link
  no_main no_mangle panic_handler recursion_limit repr rust_analyzer rustfmt should_panic
  stable target_feature track_caller unsafe unstable used warn
  async_trait error instrument serde tracing
`);

const NONE: Attributes = { conditions: [], derives: [], words: [] };

export function readAttributes(reader: Reader): Readonly<Attributes> {
  if (!reader.is("#")) return NONE;
  const attributes: Attributes = { conditions: [], derives: [], words: [] };
  while (reader.eat("#")) {
    const isInner = reader.eat("!");
    if (!reader.is("[")) reader.fail();
    if (!isInner) note(reader, attributes, reader.at + 1, reader.closer, []);
    else if (reader.tokens.texts.slice(reader.at, reader.closer).includes("no_std"))
      note(reader, { conditions: [], derives: [], words: [] }, reader.at + 1, reader.closer, []);
    reader.skip();
  }
  return attributes;
}

/** Reads the attributes of an arm, an argument or the like. Returns whether they have a condition, which is not kept. */
export function skipAttributes(reader: Reader): boolean {
  if (readAttributes(reader).conditions.length === 0) return false;
  const { texts, ends } = reader.tokens;
  if (reader.at < reader.conditionalUntil) return true;
  let end = reader.at;
  while (end < texts.length && !/^[)\]}]$/.test(texts[end])) end = ends[end] + 1;
  reader.conditionalUntil = end;
  return true;
}

function note(reader: Reader, into: Attributes, start: number, end: number, conditions: string[]): void {
  const { texts, ends } = reader.tokens;
  const name = texts[start];
  if (texts[start + 1] === "::" && texts[start + 2] === "main") into.blocksOnBody = true;
  const entries: [number, number][] = [];
  for (let from = start + 2, at = from; texts[start + 1] === "(" && at < end; at = ends[at] + 1) {
    if (texts[at] !== "," && at < end - 1) continue;
    if (at > from) entries.push([from, at]);
    from = at + 1;
  }
  if (name === "cfg") into.conditions.push(conditions.join() + reader.spelling(start + 2, end - 1));
  else if (name === "test") into.conditions.push(name);
  else if (name === "cfg_attr") {
    for (const entry of entries.slice(1))
      note(reader, into, ...entry, [...conditions, reader.spelling(...entries[0])]);
  } else if (name === "derive") {
    for (const [, after] of entries) into.derives.push({ name: texts[after - 1], at: after - 1, conditions });
  } else if (name === "path")
    into.path = conditions.length > 0 ? "?" : (/^r?#*"([^"\\]+)"#*$/.exec(texts[start + 2])?.[1] ?? "?");
  else if (name === "non_exhaustive") into.isNonExhaustive = true;
  else if (name === "error" && /^(r?#*"|transparent$)/.test(texts[start + 2])) into.hasMessage = true;
  else if (name === "no_std") reader.noStd ??= { line: reader.line(start), conditions };
  else if (name === "macro_use") into.macroUse = true;
  else if (name === "macro_export") into.macroExport = true;
  else if (HARMLESS.has(name)) return;
  else if (/^(bench|[\w:]*test)(\(|$)/.test(reader.spelling(start, end))) into.isForHarness = true;
  else if (!/^(tokio::main|rustc_\w+)(\(|$)/.test(reader.spelling(start, end))) {
    into.rewrites = true;
    if (conditions.length === 0) into.alwaysRewrites = true;
    into.words.push(...(texts.slice(start, end).join(" ").match(/\w+/g) ?? []));
  }
}

/** Reads what follows some attributes, under their conditions. Code that no build has leaves no facts. */
export function underConditions<Result>(
  reader: Reader,
  { conditions }: { readonly conditions: readonly string[] },
  read: () => Result,
): Result {
  if (conditions.length === 0) return read();
  const outer = reader.here.conditions;
  reader.here = { ...reader.here, conditions: [...outer, ...conditions] };
  const forget = isNeverBuilt(conditions) ? reader.checkpoint() : undefined;
  const result = read();
  forget?.();
  reader.here = { ...reader.here, conditions: outer };
  return result;
}

export function readVisibility(reader: Reader): Visibility | undefined {
  if (!reader.eat("pub")) return undefined;
  const limit = reader.is("(") ? reader.peek(1) : "";
  // In a tuple struct, the parenthesis after `pub` may start the field's type.
  if (limit !== "in" && !(/^(crate|super|self)$/.test(limit) && reader.is(")", 2))) return "pub";
  reader.skip();
  return limit === "self" ? undefined : limit === "super" ? "super" : "crate";
}

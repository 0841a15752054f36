/** Reads the items of a file, a module, a trait or an `impl` block. */

import type { Declaration } from "../../../facts.ts";
import { joinNames, MEMBER_SEPARATOR } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { step } from "../chain.ts";
import { type ItemDetail, joinWords } from "../facts.ts";
import { readAttributes, readVisibility, underConditions } from "./attributes.ts";
import { readEnum, readStruct } from "./data-types.ts";
import { readExpression } from "./expressions.ts";
import { readGenerics, readWhere } from "./generics.ts";
import { readExternCrate, readUse } from "./imports.ts";
import { readMacroDefinition } from "./macro-rules.ts";
import { readMacroItem } from "./macros.ts";
import type { Head, Owner, Reader, Unfinished } from "./reader.ts";
import { readImpl, readTrait } from "./traits.ts";
import { macroPathLength, readBounds, readType, readWholeType } from "./types.ts";

const QUALIFIERS = wordSet("const async unsafe safe default auto extern");
const ITEM_KEYWORDS = wordSet("fn use struct enum const static impl trait type mod macro_rules extern");

const NO_GENERICS: ReadonlyMap<string, string> = new Map();

/** Reads items up to and including `close`, which is empty for the end of the file. */
export function readItems(reader: Reader, close: string, owner?: Owner): void {
  const readNext = (): void => {
    const start = reader.at;
    const attributes = readAttributes(reader);
    if (reader.peek() !== close && !reader.eat(";")) readItem(reader, attributes, owner, start);
  };
  while (reader.peek() !== close) {
    if (reader.here.isInRule) reader.nested.readPieceOfRule(reader, readNext);
    else readNext();
  }
  reader.at++;
}

/** Returns how many qualifiers stand before an item's keyword. */
function qualifiersAhead(reader: Reader): number {
  let count = 0;
  for (; QUALIFIERS.has(reader.peek(count)); count++) {
    if (reader.is("extern", count) && reader.kind(count + 1) === "string") count++;
    else if (
      !/^(fn|impl|trait|static|type)$/.test(reader.peek(count + 1)) &&
      !QUALIFIERS.has(reader.peek(count + 1))
    )
      break;
  }
  return count;
}

/** Whether the next statement is an item. A macro there is read as an expression, unless its input starts as an item does. */
export function startsItem(reader: Reader): boolean {
  const count = qualifiersAhead(reader);
  const [word, after] = [reader.peek(count), reader.peek(count + 1)];
  if (word === "union") return reader.kind(1) === "name";
  if (word === "macro_rules") return after === "!";
  const macro = macroPathLength(reader);
  if (macro > 0)
    return /^(#|pub|fn|struct|enum|static|impl|trait|type|mod|use)$/.test(reader.peek(macro + 2));
  if (word === "const" || word === "static") return !/^(\{|\||move)$/.test(after);
  return word === "pub" || ITEM_KEYWORDS.has(word) || (count > 1 && word === "{");
}

export function readItem(
  reader: Reader,
  attributes: Head["attributes"],
  owner?: Owner,
  start = reader.at,
): void {
  const { locals } = reader;
  // An item sees neither the variables nor, unless it is a member, the type parameters around it.
  reader.locals = [];
  const generics = owner ? reader.here.generics : NO_GENERICS;
  const isKeptForHarness = attributes.isForHarness && !reader.here.conditions.includes("test");
  const isRewritten = !!(reader.here.isRewritten || attributes.rewrites || isKeptForHarness);
  reader.within({ generics, isRewritten }, () =>
    underConditions(reader, attributes, () => {
      const visibility = readVisibility(reader) ?? (owner?.isPublic ? "pub" : undefined);
      readAfterHead(reader, { start, attributes, visibility, owner });
    }),
  );
  reader.locals = locals;
}

function readAfterHead(reader: Reader, head: Head): void {
  if (reader.is("macro_rules") ? reader.kind(2) !== "mark" : reader.is("macro") && reader.kind(1) === "name")
    readMacroDefinition(reader, head);
  else if (macroPathLength(reader)) readMacroItem(reader, head.owner);
  else readKeywordItem(reader, head);
}

function readKeywordItem(reader: Reader, head: Head): void {
  const first = reader.at;
  reader.at += qualifiersAhead(reader);
  const qualifiers = reader.tokens.texts.slice(first, reader.at);
  const keyword = reader.is("{") && reader.at > first ? "extern" : reader.next();
  noteAttributes(reader, head, keyword);
  if (keyword === "fn") reader.nested.readFunction(reader, head, qualifiers);
  else if (keyword === "use") readUse(reader, head);
  else if (keyword === "mod") readModule(reader, head);
  else if (keyword === "struct" || keyword === "union") readStruct(reader, head, keyword === "union");
  else if (keyword === "enum") readEnum(reader, head);
  else if (keyword === "trait") readTrait(reader, head, qualifiers.includes("unsafe"));
  else if (keyword === "impl") readImpl(reader, head, qualifiers.includes("unsafe"));
  else if (keyword === "type") readTypeAlias(reader, head);
  else if (keyword === "const" || keyword === "static") readConstant(reader, head);
  else if (keyword === "extern" && reader.eat("crate")) readExternCrate(reader, head);
  else if (keyword === "extern" && reader.eat("{")) readItems(reader, "}");
  else {
    reader.at--;
    reader.fail();
  }
}

/** Records an attribute that may be a macro. On a type with a derive, it is taken to belong to that derive. */
function noteAttributes(reader: Reader, { attributes, owner }: Head, keyword: string): void {
  if (!attributes.rewrites || owner) return;
  const macro = keyword === "fn" || attributes.derives.length > 0 ? "" : "?";
  const scope = reader.here.scope || undefined;
  reader.expansions.push({ macro, scope, owner: reader.peek(), words: joinWords(attributes.words) });
}

/** Declares a function, a constant or a type alias, which may be a member. Its name is the token `at`. */
export function declare(
  reader: Reader,
  head: Head,
  at: number,
  detail: Unfinished<ItemDetail>,
  more: Unfinished<Partial<Declaration>>,
): void {
  const { start, visibility, owner, attributes } = head;
  const name = reader.tokens.texts[at];
  if (name === "_") return;
  const space = detail.kind === "type" ? "type" : "value";
  const full = owner ? owner.name + MEMBER_SEPARATOR + name : name;
  detail.visibility = visibility;
  detail.owner = owner?.type;
  detail.trait = owner?.trait;
  more.space = space;
  reader.declare(full, at, start, detail, attributes.alwaysRewrites || owner?.rewrites ? { space } : more);
  reader.define([owner ? `${space} ${owner.key} ${name}` : `${space} ${name}`], full, at, owner?.definitions);
  const required = !!more.abstract && attributes.conditions.length === 0;
  owner?.members.push({ name, line: reader.line(at), required });
  if (owner?.trait && detail.kind !== "function") reader.use(step(owner.trait, name), at, { space });
}

function readModule(reader: Reader, { start, visibility, attributes }: Head): void {
  const { at } = reader;
  const name = reader.name();
  const isInline = reader.eat("{");
  if (isInline) {
    const scope = joinNames(reader.here.scope, name);
    reader.within({ scope, definitions: new Map() }, () => readItems(reader, "}"));
    if (attributes.rewrites) reader.expansions.push({ macro: "?", scope, words: "" });
  } else {
    reader.expect(";");
    reader.use(`self.${name}`, at, { space: "type" });
  }
  const file = isInline ? undefined : (attributes.path ?? "");
  // The digest leaves out the body, whose items have their own.
  const end = reader.at;
  reader.at = at + 1;
  reader.declare(name, at, start, { kind: "module", visibility, file }, { space: "type" });
  reader.at = end;
  reader.define([`type ${name}`], name, at);
}

function readTypeAlias(reader: Reader, head: Head): void {
  const { at } = reader;
  const name = reader.name();
  const parameters = readGenerics(reader);
  const supertraits = reader.eat(":") ? readBounds(reader) : undefined;
  readWhere(reader);
  const type = reader.eat("=") ? readWholeType(reader) : undefined;
  readWhere(reader);
  reader.expect(";");
  if (type && head.owner?.trait)
    reader.require(type, step(step(head.owner.trait, name), "{supertraits}"), at);
  const holds = type ? reader.reference(type) : undefined;
  declare(
    reader,
    head,
    at,
    { kind: "type", ...parameters, supertraits },
    { holds, abstract: type === undefined || undefined },
  );
}

function readConstant(reader: Reader, head: Head): void {
  reader.eat("mut");
  const { at } = reader;
  const name = reader.eatFragment() ? "" : reader.next();
  reader.expect(":");
  const type = readType(reader);
  const hasValue = reader.eat("=");
  if (hasValue)
    reader.require(
      reader.within({ function: name }, () => readExpression(reader)),
      type,
      at,
    );
  reader.expect(";");
  const holds = type ? reader.reference(type) : undefined;
  declare(reader, head, at, { kind: "constant" }, { holds, abstract: !hasValue || undefined });
}

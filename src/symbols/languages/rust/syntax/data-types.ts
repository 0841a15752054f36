/** Reads structs, unions and enums. */

import type { Declaration, Signature } from "../../../facts.ts";
import { MEMBER_SEPARATOR } from "../../../reference.ts";
import { wordSet } from "../../word-set.ts";
import { DECLARED_FIELD, typeName, valueOfType, withArguments } from "../chain.ts";
import type { ItemDetail } from "../facts.ts";
import { readAttributes, readVisibility, underConditions } from "./attributes.ts";
import { readExpression } from "./expressions.ts";
import { readGenerics, readWhere } from "./generics.ts";
import type { Definitions, Head, Reader, Unfinished } from "./reader.ts";
import { readWholeType } from "./types.ts";

export const STANDARD_DERIVES = wordSet("Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd");
/** Derives of other crates that are known to add nothing but an `impl` of a trait with few methods. */
const PLAIN_DERIVES = wordSet("Arbitrary Deserialize Error Format JsonSchema Serialize");

const NARROWEST_FIRST = ["private", "super", "crate"] as const;

/** Reads a type's name and parameters, and puts `Self` in scope. */
function readTypeHead(reader: Reader, { attributes, visibility }: Head, kind: "struct" | "enum") {
  const { at } = reader;
  const name = reader.name();
  const parameters = readGenerics(reader);
  const { generics = [] } = parameters;
  const self = withArguments(
    name,
    generics.map((parameter) => valueOfType(`$${parameter}`)),
  );
  reader.putSelfInScope(self);
  readWhere(reader);
  const owner = valueOfType(self);
  let open: ItemDetail["open"] = attributes.rewrites && (attributes.derives.length > 0 ? "methods" : "all");
  const declareImpl = (trait: string, token: number): void =>
    reader.declare(
      `impl ${trait} for ${name}`,
      token,
      token,
      { kind: "impl", owner, trait: `std.${trait}`, isDerived: STANDARD_DERIVES.has(trait) || undefined },
      { digest: 0 },
    );
  for (const derive of attributes.derives) {
    const trait = derive.name;
    if (!STANDARD_DERIVES.has(trait)) {
      if (!PLAIN_DERIVES.has(trait)) open ??= "methods";
      if (trait === "Deref") declareImpl(trait, derive.at);
      // A derived error has its message from attributes.
      if (trait === "Error") for (const written of ["Display", "Error"]) declareImpl(written, derive.at);
      continue;
    }
    const impl = `impl ${trait} for ${name}`;
    underConditions(reader, derive, () => {
      reader.define([impl], impl, derive.at);
      declareImpl(trait, derive.at);
    });
    if (trait !== "Default") continue;
    const signatures = [{ required: 0, positional: 0, returns: reader.reference(owner) }];
    const detail = { kind: "function", visibility: "pub", owner, trait } as const;
    reader.declare(`${name}:default`, derive.at, derive.at, detail, { signatures, space: "value" });
  }
  if (open)
    reader.expansions.push({ macro: "", scope: reader.here.scope || undefined, owner: name, words: "" });
  const sealed = attributes.isNonExhaustive && "crate";
  const detail: Unfinished<ItemDetail> = { kind, visibility, ...parameters, open, sealed };
  return { name, at, owner, detail };
}

/**
 * Declares that a derived error can be made from `source`, or from any type if that is not given. With thiserror, which is
 * known by its messages, only a field marked `#[from]` gives a conversion. Other derives of that name have other rules.
 */
function declareConversion(reader: Reader, head: Head, owner: string, at: number, source = ""): void {
  if (!head.attributes.derives.some(({ name }) => name === "Error")) return;
  // A field that is an `Option` converts from what it holds.
  const holds = reader.reference(source && typeName(source) !== "Option" ? source : "?");
  const detail = { kind: "impl", owner, trait: "std.From" } as const;
  reader.declare(`impl From for ${typeName(owner)}`, at, at, detail, { digest: 0, holds });
}

export function readStruct(reader: Reader, head: Head, isUnion: boolean): void {
  const { name, at, owner, detail } = readTypeHead(reader, head, "struct");
  if (!head.attributes.hasMessage) declareConversion(reader, head, owner, at);
  const isNamed = reader.is("{");
  const { length } = reader.items;
  const fields = readFields(reader, head, name + MEMBER_SEPARATOR, owner, head.attributes.rewrites);
  const limits = reader.items
    .slice(length)
    .flatMap(({ traits }) => (traits.kind === "field" ? (traits.visibility ?? "private") : []));
  if (!isUnion) detail.sealed = NARROWEST_FIRST.find((limit) => limits.includes(limit)) ?? detail.sealed;
  readWhere(reader);
  if (!isNamed) reader.expect(";");
  const known = isUnion || detail.open === "all" ? {} : fields;
  reader.declare(name, at, head.start, detail, { ...known, space: "type" });
  reader.define(isNamed ? [`type ${name}`] : [`type ${name}`, `value ${name}`], name, at);
}

export function readEnum(reader: Reader, head: Head): void {
  const { name, at, owner, detail } = readTypeHead(reader, head, "enum");
  const variants: [string, number][] = [];
  const definitions: Definitions = new Map();
  reader.expect("{");
  const cases: string[] = [];
  let { hasMessage } = head.attributes;
  reader.list("}", () => {
    const attributes = readAttributes(reader);
    hasMessage ??= attributes.hasMessage;
    underConditions(reader, attributes, () => {
      readVisibility(reader);
      const start = reader.at;
      cases.push(reader.peek());
      const full = name + MEMBER_SEPARATOR + reader.name();
      const fields = readFields(
        reader,
        head,
        `${full}.`,
        owner,
        head.attributes.rewrites ?? attributes.rewrites,
      );
      const isEmpty = fields.signatures?.[0].takes?.some(
        (type) => !type || /Infallible|Never|Void/.test(type.name),
      );
      if (attributes.conditions.length === 0 && !isEmpty)
        variants.push([reader.tokens.texts[start], reader.line(start)]);
      reader.declare(full, start, start, { kind: "variant", visibility: "pub", owner }, fields);
      reader.define([full], full, start, definitions);
      if (!reader.eat("=")) return;
      const value = reader.at;
      readExpression(reader);
      const number = Number(reader.spelling(value).replaceAll("_", ""));
      const numbered = `${name} = ${number}`;
      if (Number.isSafeInteger(number) && definitions.get(full)?.length === 1)
        reader.define([numbered], numbered, start, definitions);
    });
  });
  if (!hasMessage) declareConversion(reader, head, owner, at);
  const known = detail.open === "all" ? {} : { variants };
  reader.declare(name, at, head.start, { ...detail, cases }, { ...known, space: "type" });
  reader.define([`type ${name}`], name, at);
}

/**
 * Declares the fields of a struct or a variant, and returns how a value of it is made. Named fields are passed by
 * name, so no call fits them. A field that only some builds have is never required. With `mayBeSkipped`, an attribute may
 * hide the fields from a derive.
 */
function readFields(
  reader: Reader,
  head: Head,
  prefix: string,
  owner: string,
  mayBeSkipped?: true,
): Partial<Declaration> {
  const isPublic = prefix.endsWith(".");
  // A derive asks its trait of every field. Only the default variant of an enum needs defaults.
  const derived = head.attributes.derives.filter(
    ({ name }) => STANDARD_DERIVES.has(name) && !(isPublic && name === "Default"),
  );
  const close = reader.eat("{") ? "}" : reader.eat("(") ? ")" : undefined;
  const definitions: Definitions = new Map();
  const readField = (index: number) => {
    const attributes = readAttributes(reader);
    const start = reader.at;
    const visibility = readVisibility(reader) ?? (isPublic ? "pub" : undefined);
    const name = close === "}" ? reader.name() : `${index}`;
    if (close === "}") reader.expect(":");
    const type = underConditions(reader, attributes, () => readWholeType(reader));
    for (const { name: trait, conditions } of derived)
      underConditions(reader, { conditions: [...attributes.conditions, ...conditions] }, () =>
        reader.requireTrait(type, trait, start),
      );
    const hasDefault = reader.eat("=");
    if (hasDefault) readExpression(reader);
    const holds = type ? reader.reference(type) : undefined;
    const full = prefix + name;
    if (!mayBeSkipped && !attributes.rewrites && !hasDefault)
      reader.use(DECLARED_FIELD, start, { given: { name: full } });
    underConditions(reader, attributes, () => {
      reader.declare(full, start, start, { kind: "field", visibility, owner }, { holds, space: "field" });
      reader.define([full], full, start, definitions);
      if (attributes.words.includes("from")) declareConversion(reader, head, owner, start, type);
    });
    return { name, line: reader.line(start), holds, isSure: attributes.conditions.length === 0 };
  };
  const fields = close ? reader.list(close, readField) : [];
  const required = fields.filter(({ isSure }) => isSure);
  const shape = {
    requires: required.map(({ name, line }) => [name, line] as const),
    provides: [],
    bases: [],
  };
  const signature: Signature =
    close === "}"
      ? { required: 0, positional: 0, keywords: [] }
      : {
          required: fields.length,
          positional: fields.length,
          takes: fields.map(({ holds }) => holds ?? null),
        };
  return { shape, signatures: close === "}" || required.length === fields.length ? [signature] : undefined };
}

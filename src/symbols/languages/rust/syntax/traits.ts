/** Reads traits and `impl` blocks. */

import { lastStep, step, typeName, withArguments } from "../chain.ts";
import { circumstances } from "../facts.ts";
import { STANDARD_DERIVES } from "./data-types.ts";
import { readGenerics, readWhere } from "./generics.ts";
import type { Head, Owner, Reader } from "./reader.ts";
import { readBounds, readWholeType } from "./types.ts";

export function readTrait(
  reader: Reader,
  { start, visibility, attributes: { rewrites } }: Head,
  isUnsafe: boolean,
): void {
  const { at } = reader;
  const name = reader.name();
  reader.putSelfInScope(withArguments("$Self", [name]));
  const parameters = readGenerics(reader);
  const bases = reader.eat(":") || reader.eat("=") ? readBounds(reader) : [];
  bases.push(...readWhere(reader).flatMap(([type, traits]) => (type === "Self" ? traits : [])));
  const owner: Owner = {
    name,
    type: name,
    key: name,
    definitions: new Map(),
    isPublic: true,
    rewrites,
    members: [],
  };
  if (!reader.eat(";")) {
    reader.expect("{");
    reader.nested.readItems(reader, "}", owner);
  }
  const requires = owner.members.flatMap(({ name, line, required }) =>
    required ? [[name, line] as const] : [],
  );
  // The supertraits are not the shape's bases, because each of them has an `impl` block of its own.
  const detail = {
    kind: "trait",
    visibility,
    ...parameters,
    supertraits: bases,
    unsafe: isUnsafe || undefined,
    open: rewrites && "all",
  } as const;
  const shape = { requires: rewrites ? [] : requires, provides: [], bases: [] };
  reader.declare(name, at, start, detail, { shape, space: "type" });
  reader.define([`type ${name}`], name, at);
}

export function readImpl(reader: Reader, { start, attributes }: Head, isUnsafe: boolean): void {
  const { rewrites } = attributes;
  const at = reader.at - 1;
  // The `where` clause is read with the parameters, and may name `Self`.
  reader.putSelfInScope("");
  readGenerics(reader);
  reader.eat("const");
  const isNegative = reader.is("!") && !reader.is("{", 1) && reader.eat("!");
  const first = reader.at;
  let type = readWholeType(reader);
  const traitEnd = reader.at;
  const trait = reader.eat("for") ? type.replace(/:$/, "") : undefined;
  if (trait !== undefined) type = readWholeType(reader);
  const written = reader.spelling(trait === undefined ? first : traitEnd + 1);
  reader.putSelfInScope(type.replace(/:$/, ""));
  readWhere(reader);
  const header = reader.spelling(at);
  const name = ownerName(type);
  const owner: Owner = {
    name,
    type: type || "?",
    trait: trait && withoutArguments(trait),
    key: header,
    definitions: trait === undefined ? reader.here.definitions : new Map(),
    isPublic: trait !== undefined,
    rewrites: attributes.alwaysRewrites,
    members: [],
  };
  const { length } = reader.expansions;
  reader.expect("{");
  reader.nested.readItems(reader, "}", owner);
  if (rewrites)
    reader.expansions.push({ macro: "?", scope: reader.here.scope || undefined, owner: name, words: "" });
  if (!owner.trait || isNegative) return;
  const traitName = typeName(owner.trait);
  const impl = `impl ${traitName} for ${name}`;
  const [argument, second] = lastStep(trait ?? "").args;
  const holds = argument ? reader.reference(argument) : undefined;
  const isExact = (!rewrites && !second) || undefined;
  reader.declare(
    impl,
    at,
    start,
    { kind: "impl", owner: owner.type, trait: owner.trait, isExact },
    { holds },
  );
  if (!STANDARD_DERIVES.has(traitName)) reader.require(type, step(owner.trait, "{supertraits}"), at);
  const isPlain = (STANDARD_DERIVES.has(traitName) || traitName === "Display") && trait === owner.trait;
  const subject = first === at + 1 ? written : /^(\w+)<.*>$/.exec(written)?.[1];
  const coversAll = first === at + 1 || hasOnlyParameters(type);
  reader.define([isPlain && subject && coversAll ? `impl ${traitName} for ${subject}` : header], impl, at);
  const provides = owner.members.map((member) => member.name);
  const open = reader.expansions.length > length || undefined;
  reader.use(owner.trait, at, {
    space: "type",
    implementer: { name, requires: [], provides, bases: [], open },
    given: circumstances(isUnsafe && "unsafe"),
  });
}

/** Whether all the arguments of a type are type parameters, so that its `impl` overlaps with a derive. */
function hasOnlyParameters(type: string): boolean {
  return lastStep(type.replace(/:$/, "")).args.every((argument) => /^\$\w+(<.*>)?:$/.test(argument));
}

function withoutArguments(path: string): string {
  const { before, name } = lastStep(path);
  return before ? `${before}.${name}` : name;
}

/** Returns the name under which the members of an `impl` are listed. A reference or `dyn` goes by what it holds. */
function ownerName(type: string): string {
  const { name, args } = lastStep(type.replace(/:$/, ""));
  if (/^\{(&|&mut|bounds)\}$/.test(name) && args.length > 0) return ownerName(args[0]);
  return name.replace(/[${}?]/g, "") || "_";
}

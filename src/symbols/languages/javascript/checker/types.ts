/** The types that references evaluate to. They are worked out only as far as a question needs. */
import type { Declaration, Signature } from "../../../facts.ts";
import type { DeclaredTarget } from "../../../resolution.ts";
import { familyOf } from "../built-in-types.ts";

/** It is `undefined` where the source does not tell. Nothing is ever a fault of such a type. */
export type MaybeScriptType = ScriptType | undefined;
export type LazyType = () => MaybeScriptType;
export type ScriptType = Primitive | UnionType | Collection | ScriptObjectType | typeof FOREIGN;

/** Where a reference is written. */
export interface TypeScope {
  readonly path: string;
  /** The declaration that holds it, unless it stands in a use. */
  readonly owner?: Declaration;
  /** What `this` and the type parameters stand for. */
  readonly generics?: ReadonlyMap<string, LazyType>;
}

interface UnionPart {
  /** Where the union that lists this type is written. */
  readonly listedIn?: TypeScope;
}

export interface Primitive extends UnionPart {
  readonly is: "primitive";
  /** Such as `string`, `undefined`, `unknown` or `never`. It is `enum` for the member of an enum. */
  readonly name: string;
  /** The text of a literal. */
  readonly value?: string;
  /** Set when the type may be a literal one. */
  readonly isVague?: true;
  /** The member that the literal names, when it comes from `keyof`. */
  readonly key?: TypeMember;
}

export interface UnionType extends UnionPart {
  readonly is: "union";
  readonly parts: readonly MaybeScriptType[];
  /** Set when the value may have only some of these types, as after a test. */
  readonly isLoose?: boolean;
}

/** An `Array`, a `Map`, a `Set`, a `Promise`, an `Iterable`, or a class of the platform. */
export interface Collection extends UnionPart {
  readonly is: "collection";
  readonly name: string;
  argument(index: number): MaybeScriptType;
}

/** An object, a class or a function. */
export interface ScriptObjectType extends UnionPart {
  readonly is: "object";
  readonly name: string;
  /** The file that declares the members, and what precedes each one's name there. */
  readonly home?: { readonly path: string; readonly prefix: string };
  member(name: string): TypeMember | typeof ABSENT | undefined;
  /** Returns the members that are known, and whether there may be others. */
  members(): { readonly list: readonly TypeMember[]; readonly isOpen: boolean };
  callee?(): Callee | undefined;
  /** The type of what any key selects in a `Record`. */
  readonly indexed?: LazyType;
  /** What a loop yields, when the type extends a list. */
  readonly element?: LazyType;
  /** Set for a declared class or interface as it stands, without members that a mapped type has changed. */
  readonly lineage?: Lineage;
  /** Set for the keyword `object`, and for a literal, which are sure to be no primitive. */
  readonly sort?: "keyword" | "literal";
}

export interface Lineage {
  /** The file and the name of the declaration. */
  readonly id: string;
  readonly args: readonly LazyType[];
  readonly bases: readonly LazyType[];
}

export interface TypeMember {
  readonly name: string;
  /** Whether a literal or an implementing class must supply it. */
  readonly isRequired: boolean;
  readonly isOptional?: boolean;
  /** Set for a member that every instance of its class has, and that a subclass inherits. */
  readonly isConcrete?: boolean;
  /** Set when only an index signature supplies it. */
  readonly isAnyKey?: true;
  /** The part of a union that makes it a key of a `Record`. */
  readonly variant?: Primitive;
  /** The file and the declaration that say whether it is required. */
  readonly scope: TypeScope;
  readonly line?: number;
  readonly declared?: DeclaredTarget;
  type(): MaybeScriptType;
}

export interface Callee {
  /** They are unset for a built-in method, whose calls are not counted. */
  readonly signatures?: readonly Signature[];
  readonly declared?: DeclaredTarget;
  /** The class, when the call is one of its constructor. */
  readonly constructs?: Declaration;
  result(): MaybeScriptType;
  /** Returns what the signatures, or else the given one, take at a position. */
  parameter(index: number, signature?: Signature): MaybeScriptType;
}

/** A type of the platform or of a dependency, or `any`. */
export const FOREIGN: { readonly is: "foreign"; readonly isAny?: true } & UnionPart = { is: "foreign" };
/** Says that a type is sure to have no such member. */
export const ABSENT = "absent";
export const UNDEFINED = primitive("undefined");

export function primitive(name: string, value?: string): Primitive {
  return { is: "primitive", name, value };
}

export function collection(name: string, ...args: readonly LazyType[]): Collection {
  return { is: "collection", name, argument: (index) => args[index]?.() };
}

/** Returns an object of which nothing is known but how it is called. */
export function callable(callee: Callee): ScriptObjectType {
  return {
    is: "object",
    name: "a function",
    member: () => undefined,
    members: () => UNLISTED,
    callee: () => callee,
  };
}

export const UNLISTED = { list: [], isOpen: true } as const;

export function partsOf(type: MaybeScriptType): readonly MaybeScriptType[] {
  return type?.is === "union" ? type.parts : [type];
}

export function unionOf(types: readonly MaybeScriptType[], isLoose?: boolean): MaybeScriptType {
  const parts: MaybeScriptType[] = [];
  for (const type of types)
    for (const part of partsOf(type)) if (part?.is !== "primitive" || part.name !== "never") parts.push(part);
  if (parts.some(isTop))
    return parts.every((part) => part && part.is !== "foreign") && !isLoose
      ? primitive("unknown")
      : undefined;
  if (parts.length <= 1) return parts.length === 1 ? parts[0] : primitive("never");
  return {
    is: "union",
    parts,
    isLoose: isLoose || types.some((type) => type?.is === "union" && type.isLoose),
  };
}

export function mapParts(
  type: MaybeScriptType,
  change: (part: ScriptType) => MaybeScriptType,
): MaybeScriptType {
  if (type?.is !== "union") return type && change(type);
  return unionOf(
    type.parts.map((part) => part && change(part)),
    type.isLoose,
  );
}

export function isNullish(type: MaybeScriptType): boolean {
  return (
    type?.is === "primitive" && (type.name === "null" || type.name === "undefined" || type.name === "void")
  );
}

/** Whether the source writes the type as `unknown`, so that nothing may be done with the value until it is tested. */
export function isTop(type: MaybeScriptType): boolean {
  return type?.is === "primitive" && type.name === "unknown";
}

export function isPromise(type: MaybeScriptType): boolean {
  return type?.is === "collection" && type.name === "Promise";
}

export function isPlatformClass(type: MaybeScriptType): boolean {
  return type?.is === "collection" && !!familyOf(type.name);
}

/** Returns what is still sure of a value's type after any test. */
export function loosened(type: MaybeScriptType): MaybeScriptType {
  if (type?.is === "union")
    return type.isLoose ? type : { ...type, parts: type.parts.map(loosened), isLoose: true };
  if (type?.is !== "primitive" || type.value !== undefined) return type;
  return isTop(type) ? undefined : type.name === "string" ? { ...type, isVague: true } : type;
}

/** Returns the literals of a union that has nothing else. */
export function literalsOf(type: MaybeScriptType): Primitive[] | undefined {
  if (type?.is === "primitive" && type.name === "never") return [];
  const parts = partsOf(type);
  const literals = parts.filter(
    (part): part is Primitive => part?.is === "primitive" && part.value !== undefined,
  );
  return literals.length === parts.length ? literals : undefined;
}

export function typeOfMember(member: TypeMember): MaybeScriptType {
  const type = member.type();
  return member.isOptional && type ? unionOf([type, UNDEFINED]) : type;
}

/** Returns a type as a message names it. `withArguments` also tells what a collection holds. */
export function describeType(type: MaybeScriptType, withArguments = false): string {
  if (!type || type.is === "foreign") return "another type";
  if (type.is === "union") {
    const names = [...new Set(type.parts.map((part) => describeType(part, withArguments)))];
    return (names.length > 4 ? [...names.slice(0, 3), "…"] : names).join(" | ");
  }
  if (type.is === "collection" && withArguments) {
    const held = [type.argument(0), ...(type.name === "Map" ? [type.argument(1)] : [])];
    return `${type.name}<${held.map((one) => describeType(one)).join(", ")}>`;
  }
  if (type.is !== "primitive" || type.value === undefined) return type.name;
  return type.name === "string" ? `"${type.value}"` : type.value;
}

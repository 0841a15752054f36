/**
 * What an extractor learns from one file, in terms that are the same for every language. Facts depend
 * on the file's bytes alone and are JSON, so they are remembered by blob id.
 */
import type { MaybeReference, Reference } from "./reference.ts";

/** The calls that a function accepts. */
export interface Signature {
  /** How many positional parameters have no default. */
  readonly required: number;
  /** How many positional parameters there are. */
  readonly positional: number;
  /** Set when the function takes any number of further positional arguments. */
  readonly rest?: true;
  /** In a language that passes arguments by name: each positional parameter's name, or "" if it has none. */
  readonly names?: readonly string[];
  /** The keyword-only parameters, each with whether it is required. */
  readonly keywords?: readonly (readonly [name: string, required: boolean])[];
  /** Set when the function takes any further keyword arguments. */
  readonly anyKeyword?: true;
  /** The value that each positional parameter takes, such as `Circle:`. The keyword-only ones follow them. */
  readonly takes?: readonly MaybeReference[];
  /** The value that a call returns. */
  readonly returns?: Reference;
}

/** The arguments of a call. A call that spreads a list cannot be counted, and is recorded as a plain use. */
export interface CallArguments {
  readonly count: number;
  readonly keywords?: readonly string[];
  /** The value of each positional argument, in a language whose `refuses` compares types. */
  readonly values?: readonly MaybeReference[];
}

/** The members of an interface or class. */
export interface TypeShape {
  /** The members that an implementer must have, each with its line. */
  readonly requires: readonly (readonly [name: string, line: number])[];
  /** The members that a subtype inherits from this type. */
  readonly provides: readonly string[];
  readonly bases: readonly Reference[];
  /** Set when the type may provide more members than its source shows. */
  readonly open?: true;
}

export interface Declaration {
  /** A member of a type is named `Type:member`, both here and in references. */
  readonly name: string;
  readonly line: number;
  /** A hash of the declaration's text. */
  readonly digest: number;
  /** Whether the name is visible only inside its file, or only to other files. Unset means both. */
  readonly only?: "inside" | "outside";
  /** Its namespace, in a language where a field and a method, or a type and a function, may share a name. */
  readonly space?: string;
  /** Set when a star import leaves this name out. */
  readonly unstarred?: true;
  /** Set for a member that a subtype must supply. */
  readonly abstract?: true;
  /** What the name stands for, when it is an import, a re-export or another name for something. */
  readonly alias?: Reference;
  /**
   * Unset when the signatures are not known. Empty for a declaration that is never called, such as a type.
   */
  readonly signatures?: readonly Signature[];
  readonly shape?: TypeShape;
  /** The value that a variable or a field holds: its written type as `Circle:`, or else its initial value. */
  readonly holds?: Reference;
  /** The cases of an enum or a union, each with its line. It is unset when there may be others. */
  readonly variants?: readonly (readonly [name: string, line: number])[];
  /** The names of the type parameters. A name ends in `?` when its argument may be left out. */
  readonly generics?: readonly string[];
  /** Set for a member that only its own type may use, or only that type and its subtypes. */
  readonly access?: "private" | "protected";
  /** What else a language's own `judge` must know of it, without line numbers. */
  readonly traits?: object;
  /** Everything that a namespace or enum holds. */
  readonly children?: readonly Declaration[];
}

/** A class or value that claims to implement a type. */
export interface Implementer extends TypeShape {
  /** It is empty for a literal, which has no name. */
  readonly name: string;
}

/** All the places where a file uses one thing in one way. */
export interface Use extends Reference {
  readonly call?: CallArguments;
  /** Set when the use is a claim to implement the named type. */
  readonly implementer?: Implementer;
  /** Set when the last member of the name is a key in a literal or a pattern. */
  readonly literal?: true;
  /** The variants that a match handles, when the compiler holds it to be exhaustive. The name is its subject. */
  readonly cases?: readonly string[];
  /** A value of the type that the named value must have, because it is assigned or returned. */
  readonly into?: Reference;
  /** The value that the named place is given, or is compared with. Only a language's own `judge` reads it. */
  readonly given?: Reference;
  /** What a build must meet to have the use. Only a language's own `judge` reads it. */
  readonly conditions?: readonly string[];
  /** How many type arguments follow the name. Only a language's own `judge` reads it. */
  readonly typeArguments?: number;
  /** When a type checker reads the use, in a language where that is optional. It is unset if none does. */
  readonly checked?: "always" | "if strict";
  /** The namespace in which the last name is looked up. Only a language's own `judge` reads it. */
  readonly space?: string;
  /** What must hold for the code to compile, in the terms of a language whose `judge` takes every use. */
  readonly check?: { readonly is: string };
  readonly sites: readonly Site[];
}

/** An import of all of a module's names: `export * from`, `from … import *` or Go's dot import. */
export interface StarImport {
  readonly module: string;
  readonly line: number;
  readonly only?: "inside" | "outside";
}

/** A name defined twice in one scope, class or map, where that is a mistake. */
export interface RepeatedName {
  readonly name: string;
  readonly lines: readonly [first: number, second: number];
}

/** An import or a local that nothing uses. */
export interface UnusedName {
  readonly name: string;
  readonly line: number;
  readonly isImport?: true;
}

export interface FileFacts {
  /** The top-level declarations, and the members of top-level types. */
  readonly declarations: readonly Declaration[];
  readonly stars: readonly StarImport[];
  /** Leaves out the uses of locals and of the language's own globals. */
  readonly uses: readonly Use[];
  readonly repeats: readonly RepeatedName[];
  /**
   * A hash of each name in each scope, used to notice that a local or a member was added or removed. It is negative in
   * code that belongs to no declared function or variable.
   */
  readonly names: readonly number[];
  /** It is set in a language whose compiler refuses such names. */
  readonly unused?: readonly UnusedName[];
  /** Set when the file may export more names than its source shows. */
  readonly open?: true;
  /** The names that any file of the project may use without an import. */
  readonly globals?: readonly Pick<Declaration, "name" | "line">[];
  /** Go's package name. The files of a folder that have the same unit share their top-level scope. */
  readonly unit?: string;
  /** The build constraint under which the file is compiled. */
  readonly condition?: string;
  /** Set in the outline of a file that cannot be read in pieces. */
  readonly isReadWhole?: true;
}

/** How a use treats the thing that it names. */
export type UseManner = Omit<Use, keyof Reference | "sites">;

/** A line's number and a hash of its text in one integer. The hash finds the line in other versions. */
export type Site = number;

/** How many different hashes a line can have. */
export const LINE_HASHES = 2 ** 20;

export function siteLine(site: Site): number {
  return Math.floor(site / LINE_HASHES);
}

export function siteHash(site: Site): number {
  return site % LINE_HASHES;
}

/** Returns a key that is equal for two uses of the same thing in the same way, wherever they stand. */
export function useIdentity(use: Omit<Use, "sites">): string {
  if (use.check) return JSON.stringify(use.check);
  const { module, name, args, call, implementer, literal, cases, into, given, typeArguments = "" } = use;
  const details = args ?? call?.values ?? implementer ?? literal ?? cases ?? into ?? given;
  const how = details ? JSON.stringify([args, call?.values, implementer, literal, cases, into, given]) : "";
  return `${module ?? use.within ?? ""}\n${name}\n${use.space ?? ""}${call ? `${call.count} ${call.keywords ?? ""}` : ""}${how}<${typeArguments}${use.checked ?? use.conditions ?? ""}`;
}

/** Returns everything in the declarations that other code can depend on, without line numbers or bodies. */
export function outlineOf(group: readonly Declaration[]): unknown {
  return group.map(
    ({
      name,
      only,
      unstarred,
      abstract,
      alias,
      signatures,
      shape,
      holds,
      variants,
      generics,
      access,
      traits,
      children,
    }) => [
      [name, only, unstarred, abstract, alias, signatures, holds, variants?.map(([variant]) => variant)],
      shape && [shape.requires.map(([member]) => member), shape.bases, shape.open],
      children && outlineOf(children),
      generics,
      access,
      traits,
    ],
  );
}

export function haveSameOutline(a: readonly Declaration[], b: readonly Declaration[]): boolean {
  return (
    (a.length === b.length && a.every((one, at) => sharesParts(one, b[at]))) ||
    JSON.stringify(outlineOf(a)) === JSON.stringify(outlineOf(b))
  );
}

/** Two versions of a file share the objects in the pieces that both have, which spares comparing those. */
function sharesParts(a: Declaration, b: Declaration): boolean {
  return (
    a.name === b.name &&
    a.only === b.only &&
    a.unstarred === b.unstarred &&
    a.abstract === b.abstract &&
    a.access === b.access &&
    a.alias === b.alias &&
    a.signatures === b.signatures &&
    a.holds === b.holds &&
    a.generics === b.generics &&
    a.traits === b.traits &&
    a.variants === b.variants &&
    a.children === b.children &&
    // A shape is copied to give it its lines. Only copies of one shape share their list of bases.
    a.shape?.bases === b.shape?.bases &&
    a.shape?.open === b.shape?.open
  );
}

/** Thrown for source that its language's grammar does not accept. */
export class DoesNotParse extends Error {
  constructor(
    readonly line: number,
    cause?: unknown,
  ) {
    super(`it does not parse at line ${line}`, { cause });
  }
}

/** What a chain, or the start of one, stands for. */
import type { Hop, ResolvedTarget } from "../../../resolution.ts";
import type { Item } from "../facts.ts";
import { type Module, moduleOf } from "./module-tree.ts";

export interface PlacedItem {
  readonly file: string;
  readonly item: Item;
  /** For a function in the rules of a macro: the module that invokes it, which gives the names in its signature their meaning. */
  readonly site?: Module;
}

export interface Type {
  /** The name of a declared type, of a type parameter after `$`, or of a built-in type as chains spell it. */
  readonly head: string;
  /** The type arguments, or the traits that bound a parameter. */
  readonly args: readonly MaybeType[];
  readonly declared?: PlacedItem;
}

export type MaybeType = Type | undefined;

export interface Items {
  readonly is: "items";
  /** There are several when builds or `impl` blocks differ in them. */
  readonly found: readonly PlacedItem[];
  /** The type through which a member was reached. */
  readonly self?: Type;
  /** Set when a method was reached through a value, so that its call leaves out `self`. */
  readonly bound?: true;
  /** Set when other `impl` blocks may give the function other parameter types. */
  readonly overloaded?: true;
  /** Set for a method that was found by its name alone. */
  readonly guessed?: true;
  readonly args?: readonly MaybeType[];
}

export type Meaning =
  | Items
  | { readonly is: "module"; readonly module: Module; readonly declared?: PlacedItem }
  /** Modules of one name, of which each build has one. */
  | { readonly is: "twins"; readonly modules: readonly Module[] }
  | { readonly is: "type"; readonly type: Type }
  /** `variant` is set for a value that a pattern or a literal names by its variant. */
  | { readonly is: "value"; readonly type: MaybeType; readonly variant?: PlacedItem }
  /** A function of the standard library. */
  | { readonly is: "function"; readonly result: MaybeType; readonly takes?: readonly MaybeType[] }
  /** A path into the standard library, or into a dependency that the repository does not hold. */
  | {
      readonly is: "outside";
      readonly path: string;
      readonly args?: readonly MaybeType[];
      readonly dependency?: ResolvedTarget;
      /** Set for a name of the prelude that no macro or glob can have hidden. */
      readonly isPrelude?: boolean;
    }
  /** `generator` is the type, if a derive, a macro or a dependency may give it the member without spelling the name. */
  | {
      readonly is: "missing";
      readonly target: ResolvedTarget;
      readonly guessed?: true;
      readonly generator?: PlacedItem;
    }
  | { readonly is: "unknown" };

export const UNKNOWN: Meaning = { is: "unknown" };

/** Which namespace a name is looked up in. A `call` is a value, and after a value it is a method and not a field. */
export type Space = "type" | "value" | "call" | "macro" | "import" | "any";

export function undeclared(name: string, ...scopes: string[]): Meaning {
  return { is: "missing", target: { is: "undeclared", name, scopes } };
}

/**
 * Joins what a name means in each of some twin modules. A function that they all have stands for all its versions, and a name
 * is only missing if it is so in each.
 */
export function inAllTwins(meanings: readonly (Meaning | undefined)[]): Meaning | undefined {
  if (meanings.every((one) => !one || one.is === "missing")) return meanings[0];
  const found = meanings.flatMap((one) => (one?.is === "items" ? one.found : []));
  const areFunctions =
    meanings.every((one) => one?.is === "items") &&
    found.every(({ item }) => item.traits.kind === "function");
  return areFunctions ? { is: "items", found } : UNKNOWN;
}

export function typeNamed(head: string, ...args: MaybeType[]): Type {
  return { head, args };
}

export function isSameItem(a: PlacedItem | undefined, b: PlacedItem | undefined): boolean {
  return !!a && !!b && a.file === b.file && a.item.name === b.item.name;
}

/** Returns the module in which the types that an item is written with are looked up. */
export function homeOf({ file, item, site }: PlacedItem): Module {
  return site ?? moduleOf(file, item.traits);
}

export function hopTo({ file, item }: PlacedItem): Hop {
  const view = item.alias && item.traits.visibility ? "outside" : "inside";
  return { path: file, name: item.name, line: item.line, view, space: item.space };
}

/** Returns an item's name without the modules or the type before it. */
export function ownName({ name }: Item): string {
  return name.slice(Math.max(name.lastIndexOf("."), name.lastIndexOf(":")) + 1);
}

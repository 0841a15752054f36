/** Go's types, as they are read from the spelling that `values.ts` describes. */
import type { Declaration } from "../../../facts.ts";
import { BASIC_TYPES, shownName } from "../values.ts";

interface FuncType {
  readonly is: "func";
  /** The last parameter of a variadic function is a slice. */
  readonly parameters: readonly GoType[];
  readonly results: readonly GoType[];
  readonly isVariadic: boolean;
}

/** A type that the repository declares, and that is no alias. */
export interface DefinedType {
  readonly is: "defined";
  readonly path: string;
  readonly unit: string | undefined;
  readonly declaration: Declaration;
  readonly args: readonly GoType[];
}

export type GoType =
  /** A `struct` or an `interface` has no members here. Those belong to the type that is declared as one. */
  | { readonly is: "unknown" | "struct" | "interface" }
  | { readonly is: "basic" | "untyped"; readonly name: string }
  | { readonly is: "pointer" | "slice" | "array" | "chan"; readonly of: GoType }
  | { readonly is: "map"; readonly key: GoType; readonly of: GoType }
  /** The results of a call that gives none or several. */
  | { readonly is: "tuple"; readonly items: readonly GoType[] }
  /** A name as the file at `path` writes it, which has not been looked up yet. */
  | { readonly is: "written"; readonly name: string; readonly path: string; readonly args: readonly GoType[] }
  /** `error`, or a type from outside the repository, named with its import path. */
  | { readonly is: "outside"; readonly name: string; readonly args: readonly GoType[] }
  | DefinedType
  | FuncType;

export const UNKNOWN: GoType = { is: "unknown" };

/** Stands for the path of a type that `standard-library.ts` spells, where a name has its import path. */
export const STANDARD_PATH = "";

const SYNONYMS = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
]);
const NAME = /[^[\](),]*/y;

/** Reads a type that the file at `path` spells. `args` stand for `$0`, `$1` and so on. */
export function readType(text: string, path: string, args: readonly GoType[] = []): GoType {
  return new TypeReader(text, path, args).type();
}

class TypeReader {
  #at = 0;

  constructor(
    private readonly text: string,
    private readonly path: string,
    private readonly args: readonly GoType[],
  ) {}

  type(): GoType {
    if (this.#accept("*")) return { is: "pointer", of: this.type() };
    if (this.#accept("[]") || this.#accept("...")) return { is: "slice", of: this.type() };
    if (this.#accept("[_]")) return { is: "array", of: this.type() };
    if (this.#accept("chan ")) return { is: "chan", of: this.type() };
    if (this.#accept("map[")) return { is: "map", key: this.#list("]").items[0], of: this.type() };
    if (this.#accept("(")) return { is: "tuple", items: this.#list(")").items };
    if (!this.#accept("func(")) return this.#named();
    const { items: parameters, isVariadic } = this.#list(")(");
    return { is: "func", parameters, isVariadic, results: this.#list(")").items };
  }

  #named(): GoType {
    const { text, path, args } = this;
    NAME.lastIndex = this.#at;
    const name = NAME.test(text) ? text.slice(this.#at, NAME.lastIndex) : "";
    this.#at += name.length;
    const own = this.#accept("[") ? this.#list("]").items : [];
    if (name.startsWith("$")) return args[Number(name.slice(1))] ?? UNKNOWN;
    if (path === STANDARD_PATH) return predeclaredType(name) ?? { is: "outside", name, args: own };
    // A struct inside a generic type sees that type's parameters.
    return predeclaredType(name) ?? { is: "written", name, path, args: name.includes("/") ? args : own };
  }

  #list(closer: string): { items: GoType[]; isVariadic: boolean } {
    const items: GoType[] = [];
    let isVariadic = false;
    for (let last = -1; this.#at > last && !this.#accept(closer); this.#accept(",")) {
      last = this.#at;
      isVariadic = this.text.startsWith("...", last);
      items.push(this.type());
    }
    return { items, isVariadic };
  }

  #accept(prefix: string): boolean {
    const isThere = this.text[this.#at] === prefix[0] && this.text.startsWith(prefix, this.#at);
    if (isThere) this.#at += prefix.length;
    return isThere;
  }
}

export function predeclaredType(name: string): GoType | undefined {
  if (BASIC_TYPES.has(name)) return { is: "basic", name: SYNONYMS.get(name) ?? name };
  if (name.startsWith("#")) return { is: "untyped", name: name.slice(1) };
  if (name === "error") return { is: "outside", name, args: [] };
  if (name === "any" || name === "interface") return { is: "interface" };
  if (name === "struct") return { is: name };
  return name === "_" || name === "comparable" ? UNKNOWN : undefined;
}

/** Returns a type as a person writes it. */
export function showType(type: GoType): string {
  const listed = (types: readonly GoType[]): string => types.map(showType).join(", ");
  switch (type.is) {
    case "unknown":
      return "…";
    case "struct":
      return "struct{}";
    case "interface":
      return "any";
    case "basic":
      return type.name;
    case "untyped":
      return (
        { nil: "nil", number: "a number", integer: "an integer" }[type.name] ?? `an untyped ${type.name}`
      );
    case "pointer":
    case "slice":
    case "array":
    case "chan":
      return { pointer: "*", slice: "[]", array: "[…]", chan: "chan " }[type.is] + showType(type.of);
    case "map":
      return `map[${showType(type.key)}]${showType(type.of)}`;
    case "tuple":
      return type.items.length === 1 ? "1 value" : `${type.items.length} values`;
    case "func": {
      const results = type.results.length > 1 ? `(${listed(type.results)})` : listed(type.results);
      return `func(${listed(type.parameters)}) ${results}`.trim();
    }
    default: {
      const name = type.is === "defined" ? shownName(type.declaration.name) : type.name;
      const shown = type.is === "outside" ? name.replace(/.*\//, "") : name;
      return type.args.length > 0 ? `${shown}[${listed(type.args)}]` : shown;
    }
  }
}

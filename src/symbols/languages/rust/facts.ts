/** What the extractor records about Rust beyond the facts that every language has. */
import type { Declaration, FileFacts, StarImport, Use } from "../../facts.ts";
import type { Reference } from "../../reference.ts";

export type ItemKind =
  | "module"
  | "crate"
  | "import"
  | "struct"
  | "enum"
  | "variant"
  | "field"
  | "trait"
  | "impl"
  | "type"
  | "function"
  | "constant"
  | "macro"
  /** A name that stands in a macro's input where an item's name would. Nothing more is known of it. */
  | "generated";

/** An item without one is private to its module and the modules below that. */
export type Visibility = "pub" | "crate" | "super";

export type Receiver = "self" | "&self" | "&mut self" | "?";

/** What a call or an `impl` says of itself. These are the words of the use's `given`. */
export type Circumstance =
  /** It is in an unsafe block or function, or is an `unsafe impl`. */
  | "unsafe"
  /** The receiver is a variable that is not declared `mut`. */
  | "immutable"
  /** The receiver is a field of what a shared reference points to. */
  | "shared"
  /** The receiver is a variable that a later statement uses again. */
  | "reused"
  /** It is a function of an `impl`, and stands for the one in its trait. It comes with that function's `Receiver`. */
  | "implements"
  /** It is a literal that takes its other fields from a value. */
  | "updates"
  /** It is a pattern such as `Pea(..)`, which fits any fields that have no names. */
  | "positional"
  /** It is a name with which the input of a macro starts. */
  | "first"
  | Receiver;

export function circumstances(
  ...words: readonly (Circumstance | false | undefined)[]
): Reference | undefined {
  const name = words.filter(Boolean).join();
  return name ? { name } : undefined;
}

export function circumstancesOf({ given }: Use): readonly Circumstance[] {
  return (given?.name.split(",") ?? []) as Circumstance[];
}

/**
 * How much of a macro's input is code. `names`: all of it. `rest`: all but a name that stands alone at its start, which
 * may be a new one. `calls`: all but any name that stands alone. `paths`: it has a grammar of its own, in
 * which only a path of several names is sure to name something.
 */
export type Evaluation = (typeof EVALUATIONS)[number];
const EVALUATIONS = ["paths", "calls", "rest", "names"] as const;

export function weakest(all: readonly (Evaluation | undefined)[]): Evaluation {
  return EVALUATIONS.find((one) => all.includes(one)) ?? "names";
}

export interface ItemDetail {
  readonly kind: ItemKind;
  /** The inline modules and function bodies around the item, such as `tests.run()`. */
  readonly scope?: string;
  readonly visibility?: Visibility;
  /** For an item that only some builds have: its `cfg` conditions. One that cannot be compared with others is `?`. */
  readonly conditions?: readonly string[];
  /** For a member or an `impl`: the type or trait that it belongs to, as a chain. */
  readonly owner?: string;
  /** For an `impl` of a trait and its members: the trait, as a chain. */
  readonly trait?: string;
  /** Set for an `impl` that a derive of the standard library writes. */
  readonly isDerived?: true;
  /** Set for an `impl` of which all is known: no attribute may rewrite it, and `holds` is its trait's only argument. */
  readonly isExact?: true;
  /** Set for a name that a macro's input calls a struct or an enum. */
  readonly isData?: true;
  /** Set for a name that a macro's input follows with a list of fields. */
  readonly hasFields?: true;
  /** Set for a name that a macro's input calls a module, and for an import of `self`. Neither is a value. */
  readonly isModule?: true;
  /** Who may make a value of a struct, or match an enum with no wildcard, if not all who see it. */
  readonly sealed?: Visibility | "private";
  /** For an enum: all its variants, with those that a match need not handle. */
  readonly cases?: readonly string[];
  /** For a trait: its supertraits. For an associated type: its bounds. */
  readonly supertraits?: readonly string[];
  /** The names of the item's own type parameters. */
  readonly generics?: readonly string[];
  /** How many of those have a default, and how many lifetime parameters it has besides. */
  readonly defaults?: number;
  readonly lifetimes?: number;
  /** How a function takes `self`, which its signature leaves out. It is `?` for a written type, such as `Box<Self>`. */
  readonly method?: Receiver;
  /** Set for a function or a trait that is declared `unsafe`. */
  readonly unsafe?: true;
  /** For a module that is not inline: its `#[path]`, or an empty string. It is `?` when that depends on the build. */
  readonly file?: string;
  /** Set when a derive or an attribute may add members to the item, or change those that it has. */
  readonly open?: "methods" | "all";
  /** For a macro: the words of its rules, each between spaces. Those that it invokes end in `!`, and `$fn` says that it defines a function or a constant whose name it is given. */
  readonly words?: string;
  /** For a macro: the words of the imports in its rules, with `*` for a glob. */
  readonly imports?: string;
  /** Set for a macro whose rules write out all that they take. */
  readonly evaluates?: Evaluation;
  /** Set for a macro that may define something under a name that it is given. It is `type` if that is a struct or an enum. */
  readonly names?: "type" | "any";
  /** Set for a macro that yields what its first argument holds, or else leaves, as `try!` does. */
  readonly unwraps?: true;
}

export interface Item extends Declaration {
  /** The field has this name in every language. It has nothing to do with Rust's traits. */
  readonly traits: ItemDetail;
}

export interface Glob extends StarImport {
  readonly scope?: string;
  readonly visibility?: Visibility;
  /** Set when only some builds have it. */
  readonly isConditional?: true;
}

/** A macro that is invoked where an item may stand, or an attribute that may be one. */
export interface Expansion {
  /** It is empty for an attribute or a derive, and `?` when any name at all may come of it. */
  readonly macro: string;
  readonly scope?: string;
  /** The name of the type or trait in whose block it stands, or of the item that has the attribute. */
  readonly owner?: string;
  /** The words of its input, each between spaces. One before a bracket or `::` ends in `USED_MARK`. */
  readonly words: string;
}

export interface RustFacts extends FileFacts {
  readonly declarations: readonly Item[];
  readonly stars: readonly Glob[];
  readonly expansions: readonly Expansion[];
  /** Set for a file that says `#![no_std]`, with the conditions of a `cfg_attr` around that. */
  readonly noStd?: { readonly line: number; readonly conditions: readonly string[] };
}

/** What the rules of a macro write has the scope `name!`. The scope of its input ends in this instead. */
export const INPUT_MARK = "$!";

/** Whether a scope lies in the rules or the input of a macro, at any depth. The macro may give such code its own meaning. */
export function isInMacro(scope: string | undefined): boolean {
  return !!scope?.includes("!");
}

/** Stands between a macro's name and that of a function in its rules, or of a type in its input. */
export const WRITTEN_MARK = "!:";

/** Ends a word of a macro that, by its place, is likely used there and not defined. */
export const USED_MARK = "(";

export function joinWords(words: Iterable<string>): string {
  return ` ${[...new Set(words)].join(" ")} `;
}

export function hasWord(words: string | undefined, word: string): boolean {
  if (!words || !word) return false;
  // A search that starts with the space before the word would stop at every word.
  for (let at = words.indexOf(word); at >= 0; at = words.indexOf(word, at + 1))
    if (words[at - 1] === " " && words[at + word.length] === " ") return true;
  return false;
}

/** Whether some words have this one, also where it is only used. */
export function mentions(words: string | undefined, word: string): boolean {
  return hasWord(words, word) || hasWord(words, word + USED_MARK);
}

/** Returns the macros that are invoked among the words of some rules. */
export function invokedBy(words: string | undefined): string[] {
  return words?.match(/\b(?!macro_rules!)\w+(?=!)/g) ?? [];
}

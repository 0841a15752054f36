/**
 * A chain is the name in a `Reference`. It says how to reach an item, or a value and so its type. Rust adds to the
 * common grammar:
 *
 * | Chain | Stands for |
 * | --- | --- |
 * | `Vec<Circle:>:` | A value of a type with arguments, which are chains themselves |
 * | `$T<Draw>:` | A value of the type parameter `T`, with its bounds |
 * | `{tuple}<A:,B:>:`, `{&}<A:>:` | A value of a type that has no name. `{bounds}` is `dyn` or `impl` |
 * | `{slice}<A:,{4}:>:` | An array, which is a slice with a length |
 * | `{function}<A:,B:>:` | A closure that takes `A` and returns `B` |
 * | `{needs Not}:`, `x.{compared}` | What a value must fit as an operand: a trait, or the other operand |
 * | `{copied}:`, `{written}:` | What a value must allow: to be taken from behind a reference, or to have a field changed |
 * | `{of Ok}<u8:>:` | A value of the type that has the variant `Ok`, whatever the name `Result` means there |
 * | `visit.{passes 1 0}` | What a function passes as the first parameter of the closure that is its second argument |
 * | `Pot:0.{part of}<x>` | A field as a pattern takes it from `x`, which makes it a reference if `x` is one |
 * | `{root}.serde` | A path that starts with `::` |
 * | `load().{try}`, `list.{item}` | What an operator, a loop or a pattern takes from a value |
 *
 * The empty chain is a value of which nothing is known.
 */
import { joinNames } from "../../reference.ts";

/** Bounds the facts of a function whose locals are each made from the one before. */
const LENGTH_MAX = 320;
/** The longest operand that is copied into another chain. */
export const COPIED_MAX = 96;

/** The receiver of a method, where nothing is known of it. */
export const UNKNOWN_VALUE = "{unknown}:";
/** The name of a use whose `given` is the path of a file that `include_str!` or `include_bytes!` takes in. */
export const INCLUDED_FILE = "included.{file}";
/** The name of a use of `try!`, which only the 2015 edition has. */
export const TRY_MACRO = "try.{macro}";
/** The name of a use that stands for a field, which must have the traits that its type derives. `given` is its full name. */
export const DECLARED_FIELD = "declared.{field}";
/** The name of a use of `.await` in the body of a function. `given` is that function. */
export const AWAIT = "function.{await}";
/** The name of a write to a variable that is not `mut`. `given` is the variable, and then what is done to it. */
export const REFUSED_WRITE = "variable.{write}";
/** The name of a use of `std` or of one of its macros, which is its `given`. */
export const FROM_STD = "linked.{std}";
/** What the value of a variable must fit where it is used after a move. The use's `given` is the variable. */
export const MOVED = "{moved}:";
export const UNIT = "{tuple}:";

export function step(chain: string, name: string): string {
  return chain && chain.length < LENGTH_MAX ? joinNames(chain, name) : "";
}

export function withArguments(name: string, args: readonly string[]): string {
  if (args.length === 0) return name;
  if (args.length === 1) return `${name}<${(name.length + args[0].length < LENGTH_MAX && args[0]) || "?"}>`;
  const fits = args.reduce((length, { length: more }) => length + more, name.length) < LENGTH_MAX;
  return `${name}<${args.map((argument) => (fits && argument) || "?").join(",")}>`;
}

export function valueOfType(type: string, args: readonly string[] = []): string {
  return type && `${withArguments(type, args)}:`;
}

export function lengthOf(count: number): string {
  return `{${count}}:`;
}

export function literalValue(text: string): string {
  if (/^b?'/.test(text)) return valueOfType(text.startsWith("b") ? "u8" : "char");
  if (text.startsWith("c")) return "";
  if (text.startsWith("b")) return valueOfType("{&}", [valueOfType("{slice}", [valueOfType("u8"), ""])]);
  if (!/^\d/.test(text)) return valueOfType("{&}", [valueOfType("str")]);
  const isHex = text.startsWith("0x");
  const suffix = (isHex ? /[iu](\d+|size)$/ : /[iuf](\d+|size)$/).exec(text)?.[0];
  return valueOfType(suffix ?? (!isHex && /[.eE]/.test(text) ? "{float}" : "{integer}"));
}

/** The variants of the prelude, each with its enum. */
export const WRAPPERS: ReadonlyMap<string, string> = new Map([
  ["Some", "Option"],
  ["None", "Option"],
  ["Ok", "Result"],
  ["Err", "Result"],
]);

export function valueOfWrapper(variant: string, args: readonly string[] = []): string {
  return valueOfType(`{of ${variant}}`, args);
}

export interface LastStep {
  /** It is empty when the step is the chain's first. */
  readonly before: string;
  /** A name, `:` or `()`. */
  readonly name: string;
  readonly args: readonly string[];
}

export function lastStep(chain: string): LastStep {
  if (chain.endsWith(":")) return { before: chain.slice(0, -1), name: ":", args: [] };
  if (chain.endsWith("()")) return { before: chain.slice(0, -2), name: "()", args: [] };
  const args: string[] = [];
  let end = chain.length;
  if (chain.endsWith(">")) {
    for (let depth = 0, stop = end - 1; end-- > 0; ) {
      const mark = chain[end];
      depth += mark === ">" ? 1 : mark === "<" ? -1 : 0;
      if (depth > 1 || (depth === 1 && mark !== ",")) continue;
      args.unshift(chain.slice(end + 1, stop));
      stop = end;
      if (depth === 0) break;
    }
  }
  const start = Math.max(chain.lastIndexOf(".", end - 1), chain.lastIndexOf(":", end - 1)) + 1;
  const before = chain.slice(0, chain[start - 1] === "." ? start - 1 : start);
  return { before, name: chain.slice(start, end), args };
}

/** Returns the last name in the path of a type, such as `Circle` for `shapes.Circle<u8:>:`. */
export function typeName(chain: string): string {
  const last = lastStep(chain);
  return last.name === ":" ? typeName(last.before) : last.name;
}

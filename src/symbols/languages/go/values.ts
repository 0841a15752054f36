/**
 * How the facts of a Go file name a value. The grammar is that of `reference.ts`: a name of the package's scope or a
 * type with a colon, and then steps. `[]*cart.Box:[].Size` is the field `Size` of an element of such a slice.
 *
 * A type is spelled as in Go, without names of parameters, and with a function's results always in parentheses. `_`
 * is a type that is not known, `$0` is the first type parameter of a generic type, and `#int` is an untyped constant's.
 * A type that has no name in the package's scope gets one with a slash, such as `TestTotal/struct`.
 */
import { CALL, MEMBER_SEPARATOR, withRest } from "../../reference.ts";
import { wordSet } from "../word-set.ts";

export const UNKNOWN_TYPE = "_";
export const UNKNOWN_VALUE = `${UNKNOWN_TYPE}${MEMBER_SEPARATOR}`;

/** Places that take a value of any numeric type, and of any integer type. */
export const ANY_NUMBER = "#number:";
export const ANY_INTEGER = "#integer:";

/** Stands among the keywords of a call whose last argument is a slice to spread. */
export const SPREAD = "...";

/**
 * The steps beside members, calls, `#0` for a call's first result, and `{key}` for what a key names in a literal. No
 * member can have one of these names.
 */
export const STEP = {
  element: "[]",
  /** Leads to what may stand between the brackets. */
  index: "[index]",
  slice: "[slice]",
  length: "[len]",
  rangeKey: "[key]",
  rangeValue: "[value]",
  /** Leads to a pointer: `&x`, or `new(T)`. */
  address: "&",
  pointee: "*",
  received: "<-",
  /** Leads to the result of arithmetic with another operand. */
  computed: "+",
  /** Leads to a variable that is declared with the value, and so gives an untyped constant its default type. */
  variable: "var",
  /** Leads to the function that a value is, since a use cannot end in a colon. */
  callee: "func",
  /** Leads to a function's results. A `return` is a call of them. */
  results: "return",
  /** Leads to a type's fields or elements. A literal without keys is a call of them. */
  literal: "{}",
  /** Marks a place whose value is compared with another, so that either may be assignable to the other. */
  compared: "==",
  /** Marks an interface's value that is asserted to have a type. */
  asserted: "type",
} as const;

export const BASIC_TYPES = wordSet(`
  bool byte complex64 complex128 float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64
  uintptr
`);

/** The type that a variable takes from each kind of untyped constant. */
export const DEFAULT_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({ bool: "bool", int: "int", float: "float64", rune: "rune", string: "string" }),
);

export const BUILTIN_FUNCTIONS = wordSet(`
  append cap clear close complex copy delete imag len make max min new panic print println real recover
`);

export const PREDECLARED: ReadonlySet<string> = new Set([
  ...BASIC_TYPES,
  ...BUILTIN_FUNCTIONS,
  ...wordSet("_ any comparable error true false iota nil"),
]);

/** A longer name is dropped, so that a long chain of locals cannot make a file's facts grow with its square. */
const NAME_LENGTH_MAX = 400;

export function valueOfType(type: string): string {
  return type + MEMBER_SEPARATOR;
}

/** Returns the value that one more step leads to. */
export function after(value: string | undefined, step: string): string | undefined {
  if (value === undefined || value.startsWith(UNKNOWN_VALUE) || value.length > NAME_LENGTH_MAX)
    return undefined;
  if (value.endsWith(MEMBER_SEPARATOR)) {
    if (step === STEP.address) return value.startsWith("#") ? undefined : `*${value}`;
    if (value.startsWith("[]") && (step === STEP.element || step === STEP.rangeValue)) return value.slice(2);
    if (value.startsWith("[]") && step === STEP.rangeKey) return valueOfType("int");
  }
  return withRest(value, step === CALL ? step : `.${step}`);
}

/** Splits a value's name into its written type, if it starts with one, and its names and steps. */
export function partsOf(value: string): { type?: string; steps: string[] } {
  const colon = value.indexOf(MEMBER_SEPARATOR);
  const steps = value.slice(colon + 1).match(/\(\)|[^.()]+/g) ?? [];
  return { type: colon < 0 ? undefined : value.slice(0, colon), steps };
}

/** Whether a type's name is one that the extractor made up. */
export function isUnnamed(type: string): boolean {
  return type.includes("/");
}

/** Returns a declared type as a person would speak of it: a local one by its own name, and one that has none by its place. */
export function shownName(type: string): string {
  const parts = type.replace(/\/\d+$/, "").split("/");
  const word = parts.pop() ?? "";
  return word === "struct" || word === "interface" ? `the ${word} in ${parts.join(".")}` : word;
}
